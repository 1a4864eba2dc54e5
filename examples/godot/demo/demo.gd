## Shows the map that run.sh's flags name, from a place where there is ground.
extends Node3D

const Flags := preload("flags.gd")
const Player := preload("player.gd")
const KEYS := "WASD, Space, C: move   Drag: look   F: walk or fly   T: teleport   M: next map   R: reload"
## Yards above the ground: over the tallest trees.
const LANDING_HEIGHT := 170.0

var flags := Flags.new()
var is_landing := false

@onready var world: RoostWorld = $World
@onready var player: Player = $Player
@onready var overlay: Label = $Overlay


func _ready() -> void:
	var mistake := flags.parse(OS.get_cmdline_user_args(), world)
	if mistake:
		give_up(mistake, 2)
		return
	if flags.data_paths:
		world.data_paths = flags.data_paths
		world.map = ""
	if flags.map:
		world.map = flags.map
	world.follow_camera = false
	world.maps_listed.connect(choose_map)
	world.map_loaded.connect(arrive, CONNECT_ONE_SHOT)


func _process(_delta: float) -> void:
	if world.get_problems():
		give_up("\n".join(world.get_problems()), 1)
	if is_landing:
		land()
	var stats := world.get_stats()
	overlay.text = "%s %s   %d tiles, %d pending   %d placements   Roost %.2f ms   %d frames a second\n%s" % [
			world.map, world.get_tile_at(player.position), stats.tiles, stats.pending_requests, stats.placements,
			stats.frame_time * 1000, Engine.get_frames_per_second(), KEYS]


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	var maps := world.get_maps()
	match event.physical_keycode:
		KEY_F:
			player.is_walking = not player.is_walking
		KEY_T when world.get_tiles():
			go_to_tile(world.get_tiles().pick_random())
		KEY_M when maps.size() > 1:
			world.map = maps[(maps.find(world.map.to_lower()) + 1) % maps.size()]
			await world.map_loaded
			go_to_start()
		KEY_R:
			world.reload()
		KEY_ESCAPE:
			get_tree().quit()


func choose_map() -> void:
	if world.map:
		return
	if world.get_maps():
		world.map = world.get_maps()[0]
	else:
		give_up("%s: there is no map in World/Maps" % ", ".join(world.data_paths), 1)


func arrive() -> void:
	for tile in flags.tiles:
		if tile not in world.get_tiles():
			give_up("--tile: %s has no tile %d,%d" % [world.map, tile.x, tile.y], 1)
			return
	if flags.camera:
		player.position = Vector3(flags.camera[0], flags.camera[2], -flags.camera[1])
		player.turn_to(flags.camera[3], flags.camera[4])
	elif flags.tiles:
		go_to_tile(flags.tiles[0])
	else:
		go_to_start()
	world.follow_camera = not (flags.prints_json and flags.tiles)
	if not world.follow_camera:
		for tile in flags.tiles:
			world.pin_tile(tile)
	if flags.prints_json or flags.screenshot:
		report()


func go_to_start() -> void:
	var is_outdoors := not world.get_tiles().is_empty()
	player.position = world.get_start_position() + (
			Vector3(-1.5, 1, 0) * LANDING_HEIGHT if is_outdoors else Vector3.UP * Player.EYE_HEIGHT)
	player.turn_to(0, -30 if is_outdoors else 0)


func go_to_tile(tile: Vector2i) -> void:
	player.position = world.get_tile_center(tile) + Vector3.UP * LANDING_HEIGHT
	player.turn_to(0, -30)
	is_landing = true


## The ground's height is known once its tile has loaded.
func land() -> void:
	var height := world.get_ground_height(player.position)
	if not is_nan(height):
		player.position.y = height + LANDING_HEIGHT
		is_landing = false


func settle() -> void:
	while not world.finish():
		await get_tree().process_frame


func report() -> void:
	overlay.hide()
	await settle()
	if is_landing:
		land()
		await settle()
	if flags.prints_json:
		print(JSON.stringify(world.get_counts(), "", false))
	if flags.screenshot:
		await get_tree().process_frame
		await RenderingServer.frame_post_draw
		if get_viewport().get_texture().get_image().save_png(flags.screenshot) != OK:
			give_up("%s: it could not be written" % flags.screenshot, 1)
			return
	get_tree().quit()


func give_up(message: String, status: int) -> void:
	printerr(message)
	process_mode = PROCESS_MODE_DISABLED
	get_tree().quit(status)
