# Markdown tables from an array of the runs of `roost storm --json`, each with its `group`, `name` and
# `scenario`.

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

def price_table: table(
    ["Mode", "Frames with work", "CPU p99, ms", "Wall p99, ms", "Worst, ms", "Tiles completed", "Frames to complete",
     "Complete in, ms", "Full detail in, ms"];
    [.name, .frames_with_work, (.cpu_ms.p99, .wall_ms.p99, .wall_ms.max | fixed(2)),
     "\(.requests.complete) of \(.requests.made)", .frames_to_complete, (.ms_to_complete, .ms_to_full_detail | round)]);

def memory_table: table(
    ["Workers", "`memory_mb`", "Held at the peak, MB", "Resident over its start, MB", "Aim, MB", "Ratio",
     "After release and trim, MB", "The renderer's pools, MB", "World hash"];
    ((.settings.memory_mb * 1.25 + 16) * 1048576) as $aim
    | [.settings.workers, .settings.memory_mb,
       (.memory | (.peak_bytes, .resident_growth_bytes, $aim | megabytes), (.resident_growth_bytes / $aim | fixed(2)),
           (([.resident_end_bytes - .resident_start_bytes, 0] | max), .renderer_pool_bytes | megabytes)),
       .world_hash]);

def median($name; figure): map(select(.name == $name) | figure) | sort | .[length / 2 | floor];

def first_view_table: group_by(.group) | table(
    ["World", "Without streaming, ms", "First view with it, ms", "Ratio", "Aim", "Then full detail, ms"];
    median("baseline"; .ms_to_full_detail) as $whole | median("other"; .ms_to_complete) as $first
    | [.[0].group, ($whole, $first | round), ($first / $whole | fixed(2)), "at most 0.5",
       (median("other"; .ms_to_full_detail) | round)]);

def texture_table: .[0].renderer_bytes.textures as $whole | table(
    ["Streaming", "Textures in the renderer, MB", "Ratio (aim: at most 0.33)", "Full detail within, yards (aim: 50)"];
    [.name, (.renderer_bytes.textures | megabytes, (. / $whole | fixed(2))),
     (.nearest_coarse_yards | if . then floor else "all" end)]);

def slow_table: group_by(.group) | table(
    ["World", "`--workers 16`, ms", "Default settings, ms", "Ratio", "Aim"];
    median("baseline"; .ms_to_complete) as $many | median("other"; .ms_to_complete) as $default
    | [.[0].group, ($many, $default | round), ($default / $many | fixed(2)), "at most 2"]);

def busy_table: .[0].ms_to_complete as $idle | table(
    ["Host", "`worker_priority`", "Complete in, ms", "Ratio to idle", "Frames with work", "CPU p99, ms",
     "Ratio to the budget", "Wall p99, ms"];
    [.name, .settings.worker_priority, (.ms_to_complete | round, (. / $idle | fixed(2))), .frames_with_work,
     (.cpu_ms.p99, .cpu_ms.p99 / .settings.budget_ms, .wall_ms.p99 | fixed(2))]);

def sweep_table: table(
    ["Setting", "CPU p99, ms", "Budget used", "Frames with work"];
    [.name, (.cpu_ms.p99 | fixed(2)), (.budget_use | percent(1)), .frames_with_work]);
