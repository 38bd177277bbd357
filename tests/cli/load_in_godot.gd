# Loads the export in res://godot as a game would, and writes what Godot makes of it to seen.json.
extends SceneTree

var told


# The calls that hterrain_splats.gd makes of the editor, and of HTerrain's node and data.
class Editor:
	var maps = [Image.new()]
	var changed = []
	func get_selection(): return self
	func get_selected_nodes(): return [self]
	func get_data(): return self
	func get_map_count(_type): return len(maps)
	func _edit_add_map(_type): maps.append(Image.new())
	func get_image(_type, index): return maps[index]
	func notify_region_change(rect, _type, index): changed.append([index, rect.size.x])


func text_of(name):
	var file = File.new()
	file.open("res://godot/" + name, File.READ)
	return file.get_as_text()


func image_of(name):
	var image = Image.new()
	image.load(ProjectSettings.globalize_path("res://godot/" + name))
	return image


func channels_of(image, count):
	var values = []
	image.lock()
	for y in image.get_height():
		for x in image.get_width():
			for channel in count:
				values.append(image.get_pixel(x, y)[channel])
	return values


func rows_of(name):
	var file = File.new()
	file.open("res://godot/" + name, File.READ)
	var keys = file.get_csv_line()
	var rows = []
	while file.get_position() < file.get_len():
		var cells = file.get_csv_line()
		rows.append({})
		for k in len(keys):
			rows[-1][keys[k]] = float(cells[k])
	return rows


func place_of(row):
	return Vector3(row.x, row.y, row.z)


func numbers_of(vector):
	return [vector.x, vector.y, vector.z]


func ground():
	var heights = channels_of(image_of(told.heightmap), 1)
	var width = int(told.samples[0])
	var corner = Vector3(told.position[0], 0, told.position[2])
	var faces = PoolVector3Array()
	for row in int(told.samples[1]) - 1:
		for column in width - 1:
			for step in [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]:
				var x = column + step[0]
				var z = row + step[1]
				faces.append(corner + Vector3(x * told.map_scale[0], heights[z * width + x], z * told.map_scale[2]))
	var collider = CollisionShape.new()
	collider.shape = ConcavePolygonShape.new()
	collider.shape.set_faces(faces)
	var body = StaticBody.new()
	body.add_child(collider)
	return body


# Drops a ray on each prop.
func props():
	var found = []
	for row in rows_of(told.points):
		var at = place_of(row)
		var hit = root.world.direct_space_state.intersect_ray(at + Vector3.UP * 50, at + Vector3.DOWN * 50)
		found.append({"above": at.y - hit.position.y, "lean": hit.normal.angle_to(Vector3(row.normal_x, row.normal_y, row.normal_z)),
			"front": numbers_of(Vector3.FORWARD.rotated(Vector3.UP, deg2rad(row.yaw)))})
	return found


func spline_up():
	var curve = Curve3D.new()
	for row in rows_of(told.paths):
		curve.add_point(place_of(row))
		curve.set_point_tilt(curve.get_point_count() - 1, row.tilt)
	return numbers_of(curve.interpolate_baked_up_vector(curve.get_baked_length() / 2, true))


# The script is for Godot 4's editor, so the few words that Godot 3 lacks are replaced.
func splat_maps():
	var script = GDScript.new()
	script.source_code = text_of(told.then_run)
	for words in [["@tool\nextends EditorScript", "var editor\nvar told"], ["get_editor_interface()", "editor"], ["2i(", "2("],
			["get_script().resource_path", '"res://godot/a.gd"'], ['load(folder + "/import.json").data', "told"]]:
		script.source_code = script.source_code.replace(words[0], words[1])
	script.reload()
	var runner = script.new()
	runner.editor = Editor.new()
	runner.told = told
	runner._run()
	var maps = [channels_of(image_of(told.weights), 4)]
	for change in runner.editor.changed:
		maps.append(channels_of(runner.editor.maps[change[0]], 4))
	return maps


func _initialize():
	told = parse_json(text_of("import.json"))
	root.add_child(ground())
	# A body can be hit only after a step of physics.
	for _step in 2:
		yield(self, "physics_frame")
	quit()
	var file = File.new()
	file.open("res://seen.json", File.WRITE)
	file.store_string(to_json({"heights": channels_of(image_of(told.heightmap), 1), "colors": channels_of(image_of(told.colors), 4),
		"props": props(), "up": spline_up(), "splats": splat_maps()}))
	file.close()
