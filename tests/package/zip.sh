#!/usr/bin/env bash
# zip.sh ZIP: unpacks the package for Windows, and uses every part of it under Wine, with nothing else at hand.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
zip=$(realpath "$1") tools=x86_64-w64-mingw32 game='Mes Jeux é'
cd "$scratch"
cmake -E tar xf "$zip"
mv "$(basename "$zip" .zip)" roost
export WINEPATH=Z:$scratch/roost/bin

# The DLL exports the functions that the headers declare, and nothing else.
diff <(cat roost/include/roost/*.h | grep -zoP 'ROOST_API[^(#]*\broost_\w+(?=\()' | grep -zoP 'roost_\w+$' |
    tr '\0' '\n' | sort) \
    <("$tools-objdump" -p roost/bin/roost.dll | sed -n '/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' | sort) ||
    fail "declared (<) and exported (>) names differ"
needs=$("$tools-objdump" -p roost/bin/* | sed -n 's/.*DLL Name: //p' | sort -fu)
system='advapi32|bcrypt|iphlpapi|kernel32|msvcrt|psapi|user32|userenv|wininet|ws2_32'
system+='|gdi32|imm32|ole32|oleaut32|setupapi|shell32|version|winmm' # for the viewer
! grep -viE "^(roost|$system)\.dll$" <<<"$needs" || fail "the package needs DLLs that Windows lacks"
for name in bzip2 cjson libdeflate libuv1 mimalloc mingw-w64 stormlib xxhash; do
    [[ -s roost/share/roost/licenses/$name.txt ]] || fail "the licence of $name is missing"
done

wine roost/bin/roost.exe generate "$game" --cols 1 --rows 1
[[ -d $game/world || -d $game/World ]] || fail "the command did not write into $game"
wine roost/bin/roost.exe storm --data "Z:${scratch//\//\\}\\$game" --map storm --tile 32,32 --mode roost \
    --plot "$game\\世界.svg" >/dev/null
[[ -s $game/世界.svg ]] || fail "the command did not write its plot"

# The README's host has no manifest, so its argument comes in the code page.
"$tools-gcc-posix" minimal.c -Iroost/include roost/lib/roost.lib -o by_hand.exe
wine by_hand.exe "$game"
cmake -S . -B build -G Ninja --toolchain "$root/.ci/cross/mingw.cmake" -DCMAKE_FIND_ROOT_PATH="$scratch/roost" \
    -DCMAKE_PREFIX_PATH="$scratch/roost" >/dev/null
cmake --build build >/dev/null
wine build/host.exe "Z:$scratch/$game"
