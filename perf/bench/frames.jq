# Markdown tables from an array of the runs of `roost storm --json`, each with its `name` and `scenario`.

def fixed($digits):
    if . == null then "-"
    else (. * pow(10; $digits) | round | tostring) as $all
        | (("0" * ($digits + 1 - ($all | length)) // "") + $all) as $padded
        | $padded[:-$digits] + "." + $padded[-$digits:]
    end;
def percent($digits): if . == null then "-" else (. * 100 | fixed($digits)) + "%" end;
def megabytes: . / 1048576 | fixed(1);
def line: "| " + (map(tostring) | join(" | ")) + " |";
def table($heads; row): ($heads | line), ($heads | map("---") | line), (.[] | row | line);

def frame_table: table(
    ["Scenario", "Mode", "Frames with work", "CPU p99, ms", "Wall p99, ms", "Worst, ms", "Over 1.5 x budget",
     "Stolen", "Budget used", "Tiles completed", "Complete in, ms"];
    [.scenario, .name, .frames_with_work, (.cpu_ms.p99, .wall_ms.p99, .wall_ms.max | fixed(2)),
     (.late_share | percent(2)), (.stolen, .budget_use | percent(1)),
     "\(.requests.complete) of \(.requests.made)",
     (.ms_to_complete | round)]);

def ns_each: .cpu_ms.mean * .frames_with_work * 1e6 / .instances_created;
def bytes_each: .memory.settled_bytes / .placements.total;

def scale_table: [range(0; length; 2) as $i | .[$i:$i + 2]] | table(
    ["Scenario", "Main-thread ns a placement", "At scale 10", "Ratio", "Bytes a placement", "At scale 10",
     "Ratio"];
    [.[0].scenario, (map(ns_each), map(bytes_each) | (.[] | round), (.[1] / .[0] | fixed(2)))]);

def price_table: sort_by(.mode) | table(
    ["Mode", "CPU p99, ms", "Wall p99, ms", "Worst, ms", "Tiles completed", "Frames to complete", "Complete in, ms"];
    [.mode + (if .sync_loads == "off" then ", unthrottled" else "" end),
     (.cpu_ms.p99, .wall_ms.p99, .wall_ms.max | fixed(2)), "\(.requests.complete) of \(.requests.made)",
     .frames_to_complete, (.ms_to_complete | round)]);

def memory_table: table(
    ["`memory_mb`", "Peak, MB", "Resident at start, MB", "After release and trim, MB", "Scene hash"];
    [.settings.memory_mb, (.memory | .peak_bytes, .resident_start_bytes, .resident_end_bytes | megabytes),
     .scene_hash]);

def sweep_table: table(
    ["Setting", "CPU p99, ms", "Budget used", "Frames with work"];
    [.name, (.cpu_ms.p99 | fixed(2)), (.budget_use | percent(1)), .frames_with_work]);
