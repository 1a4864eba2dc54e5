# shellcheck shell=bash disable=SC2154,SC2034 # perf/bench.sh sets `root`, `roost` and `scratch`
# What the sections that run storms share: their worlds, and runs saved by name.

WORK_FRAMES=1000
FAST_HZ=240 # a 1 ms budget is then a quarter of each frame
UNTHROTTLED=(--mode sync --sync-loads off)
# A teleport is given time to complete, and the idle frames after it are skipped. A flight crosses three tiles
# a second.
declare -A PERIOD=([teleport]=4000 [flight]=240 [churn]=60)
declare -A TITLE=([real]="Generated, 5 x 5 tiles" [real.mpq]="Generated, 5 x 5 tiles"
    [shadowmoon]="Real, 4 tiles" [shadowmoon.mpq]="Real, 4 tiles")

has_corpus() {
    [[ -n ${ROOST_CORPUS:-} && -d $ROOST_CORPUS/shadowmoon ]]
}

# Version 2 of the format has 4 KB sectors.
pack_shadowmoon() (
    cd "$ROOST_CORPUS/shadowmoon" || exit
    mapfile -t files < <(find . -type f -printf '%P\n' | sort)
    smpq --create --quiet --mpq-version 2 --compression ZLIB "$1" "${files[@]}"
)

# use_world NAME: makes it, the first time, and sets `where` to its flags.
use_world() {
    local path=$scratch/$1
    if [[ ! -e $path ]]; then
        case $1 in
        light) "$roost" generate "$path" ;;
        dense) "$roost" generate "$path" --scale 10 ;;
        real) "$roost" generate "$path" --weight real ;;
        real.mpq) "$roost" generate "$path" --weight real --cols 5 ;;
        shadowmoon) ln -s "$ROOST_CORPUS/shadowmoon" "$path" ;;
        shadowmoon.mpq) pack_shadowmoon "$path" ;;
        esac >&2
        sync -f "$scratch" # or writing the world back would compete with the first runs
    fi
    where=(--data "$path" --map storm)
    [[ $1 != shadowmoon* ]] || where=(--data "$path" --map shadowmoonvalley2)
    [[ $1 == light || $1 == dense ]] || where+=(--content all)
}

# Clock ticks in all, and those in which a hypervisor ran something else although this machine had work.
ticks() {
    awk '/^cpu / { print "[" $2 + $3 + $4 + $5 + $6 + $7 + $8 + $9 ", " $9 "]" }' /proc/stat
}

# storm GROUP:NAME WORLD FLAG...    It runs the roost mode unless a flag says otherwise.
storm() {
    local name=$1 before where
    use_world "$2"
    shift 2
    echo "storm: $name" >&2
    before=$(ticks)
    "$roost" storm --json --mode roost "${where[@]}" "$@" >"$scratch/run"
    jq --argjson from "$before" --argjson to "$(ticks)" --arg name "$name" \
        '.runs[] + {scenario, hz, group: ($name | split(":")[0]), name: ($name | split(":")[1]),
                    stolen: (($to[1] - $from[1]) / ($to[0] - $from[0] + 1))}' "$scratch/run" >>"$scratch/runs"
}

# fast_storm GROUP:NAME WORLD SCENARIO FLAG...
fast_storm() {
    storm "$1" "$2" --scenario "$3" --period "${PERIOD[$3]}" --budget-ms 1 --hz "$FAST_HZ" --skip-idle "${@:4}"
}

# The same, lengthening the script until enough frames had work. `frames` holds the first guess, and then the
# length used.
long_storm() {
    local worked
    touch "$scratch/runs"
    cp "$scratch/runs" "$scratch/earlier"
    while true; do
        fast_storm "$@" --frames "$frames"
        worked=$(jq '.runs[0].frames_with_work' "$scratch/run")
        ((worked < WORK_FRAMES)) || return 0
        frames=$((frames * WORK_FRAMES * 12 / (worked * 10)))
        cp "$scratch/earlier" "$scratch/runs"
    done
}

# table FUNCTION...: prints the runs since the last table, with each of these functions of frames.jq.
table() {
    local function
    for function in "$@"; do
        jq -rs -L "$root/perf/bench" "include \"frames\"; $function" "$scratch/runs"
        echo
    done
    rm "$scratch/runs"
}

paragraphs() {
    printf '%s\n\n' "$@"
}

# warm_up WORLD: brings its first view into the page cache.
warm_up() {
    storm :warming "$1" --frames 1 "${UNTHROTTLED[@]}"
    rm "$scratch/runs"
}
