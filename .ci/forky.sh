# shellcheck shell=bash
# Packages of Debian testing ("forky") or of another processor, unpacked into a folder. The machine's own sources
# and packages stay as they are, and none of this needs root. Source this file, then call the functions.

# shellcheck disable=SC2034 # for the scripts that source this
ROOST_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/roost

# Prints the address of the Debian archive that this machine's apt uses.
debian_archive() {
    local address
    # shellcheck disable=SC2016 # apt's own placeholder
    address=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Created-By: Packages' \
        'Component: main' "Release: $(source /etc/os-release && echo "${VERSION_CODENAME-}")" | head -n 1)
    if [[ -z $address ]] || ! grep -q '^ID=debian$' /etc/os-release; then
        echo "This needs Debian, with its archive among apt's sources." >&2
        return 1
    fi
    echo "$address"
}

# private_apt STATE ARGUMENT...: apt-get with the sources, lists and downloads of the folder STATE, on a
# system where nothing is installed. Packages arrive in STATE/cache/archives.
private_apt() {
    local state=$1
    apt-get -qq -o "Dir::Etc::sourcelist=$state/sources.list" -o "Dir::Etc::sourceparts=$state/none" \
        -o "Dir::Etc::preferencesparts=$state/none" -o "Dir::State::lists=$state/lists" \
        -o "Dir::State::status=$state/status" -o "Dir::State::extended_states=$state/extended_states" \
        -o "Dir::Cache=$state/cache" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1 \
        -o Acquire::Languages=none -o Acquire::Retries=3 "${@:2}" </dev/null
}

# private_apt_state STATE TYPE SUITE [OPTION...]: makes the folder STATE, an absolute path, and fetches its
# lists. TYPE is deb or deb-src.
private_apt_state() {
    local state=$1 archive
    archive=$(debian_archive) || return
    mkdir -p "$state"/{none,lists/partial,cache/archives/partial} || return
    : >"$state/status"
    echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive $3 main" >"$state/sources.list"
    private_apt "$state" "${@:4}" update --error-on=any >&2
}

# debian_unpack SUITE ARCHITECTURE FOLDER PACKAGE...: unpacks the packages and all that they depend on into
# FOLDER, unless it has them already. A lock lets several scripts ask at once.
debian_unpack() (
    options=(-o "APT::Architecture=$2" -o "APT::Architectures=$2")
    mkdir -p "$3" && cd "$3" || exit
    exec 9>.lock && flock 9 || exit
    [[ -f .packages && $(<.packages) == "${*:4}" ]] && exit
    echo "Unpacking from Debian $1 into $PWD: ${*:4}" >&2
    rm -rf .packages .apt
    private_apt_state "$PWD/.apt" deb "$1" "${options[@]}" || exit
    private_apt "$PWD/.apt" "${options[@]}" install -y --download-only --no-install-recommends "${@:4}" >&2 || exit
    printf '%s\0' .apt/cache/archives/*.deb | xargs -0 -P "$(nproc)" -I {} dpkg-deb --extract {} . || exit
    rm -r .apt
    echo "${*:4}" >.packages
)

# forky_unpack FOLDER PACKAGE...
forky_unpack() {
    debian_unpack forky "$(dpkg --print-architecture)" "$@"
}

# forky_launcher FOLDER PROGRAM FILE [NAME=VALUE...]: writes the script FILE, which starts PROGRAM with
# FOLDER's own loader and libraries, and with those variables set. The machine's libraries come second.
forky_launcher() {
    local libraries loader
    libraries=$1/usr/lib/$(uname -m)-linux-gnu
    loader=$(compgen -G "$libraries/ld-linux*.so.*" | head -n 1)
    [[ -n $loader ]] || return
    {
        echo '#!/usr/bin/env bash'
        printf '%q ' exec env "${@:4}" "$loader" --library-path "$libraries:$libraries/pulseaudio" "$2"
        echo '"$@"'
    } >"$3.$$" && chmod +x "$3.$$" && mv "$3.$$" "$3"
}
