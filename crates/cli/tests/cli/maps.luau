local Tests = {}

local function cell(x, y)
	return vector.create(x, y)
end

local function height_at(x)
	local hit = physics2d.cast_ray(vector.create(x, 5), vector.create(0, -1))
	return hit and hit.point.y
end

function Tests.objects_keep_their_places_shapes_and_properties()
	local door, coin = world.find("Door"), world.find("coin")
	test.near(door:world_position(), vector.create(10.5, -2))
	test.near(door:direction(vector.create(1, 0)), vector.create(0, -1))
	test.equal({ door.MapObject.class, door.MapObject.size, door.Collider2d.sensor }, { "door", cell(2, 1), true })
	assert(door.MapObject.links.to == coin)
	test.equal(coin.MapObject.properties.worth, 5)
	test.near(coin:find("disc"):world_position(), vector.create(14, -2))
	test.near(height_at(13), -7.5)
end

function Tests.an_animated_tile_object_keeps_time_with_its_map()
	local torch = world.find("Torch")
	test.near(torch:world_position(), vector.create(11, -3))
	test.equal({ torch.Sprite.flip_x, torch.Sprite.size, torch.Sprite.texture }, { true, cell(2, 2), "art/red.svg" })
	test.wait(0.6)
	test.equal(torch.Sprite.texture, "art/green.svg")
end

function Tests.cells_are_found_and_described()
	local level = world.find("level")
	test.equal(tilemap.cell_at(level, vector.create(1.9, -1.1)), cell(1, 1))
	test.equal(tilemap.center_of(level, cell(1, 1)), vector.create(1.5, -1.5))
	test.equal(tilemap.get(level, "Ground", cell(1, 1)), tilemap.tile(level, "rock"))
	test.equal(tilemap.get(level, "Ground", cell(0, 0)), nil)
	test.equal(tilemap.inspect(level, "Ground", cell(1, 1)).properties.hardness, 3)
	test.equal(#tilemap.find(level, "Ground", "rock"), 5)
	local about = tilemap.describe(level)
	test.equal({ about.min, about.max, about.layers }, { cell(0, -3), cell(4, 0), { "Ground" } })
end

function Tests.a_map_that_has_just_been_spawned_is_where_it_was_put()
	local level = world.spawn("level.tmx#prefab", vector.create(100, 50))
	test.equal(tilemap.center_of(level, cell(1, 1)), vector.create(101.5, 48.5))
end

function Tests.an_edit_reaches_paths_and_colliders_at_once()
	local level = world.find("level")
	test.equal(#tilemap.find_path(level, cell(0, 1), cell(2, 1)), 4)
	test.near(height_at(1.5), -1)
	tilemap.set(level, "Ground", cell(1, 1), "moss", "h")
	test.equal(tilemap.inspect(level, "Ground", cell(1, 1)).flips, "h")
	test.equal(tilemap.find_path(level, cell(0, 1), cell(2, 1)), { cell(1, 1), cell(2, 1) })
	test.near(height_at(1.5), -2)
	tilemap.fill(level, "Ground", cell(3, 2), cell(0, 0), nil)
	test.equal(height_at(1.5), nil)
end

function Tests.a_saved_game_holds_the_edits()
	local level = world.find("level")
	tilemap.set(level, "Ground", cell(1, 1), nil)
	game.save("slot")
	test.step(2)
	tilemap.fill(level, "Ground", cell(0, 0), cell(3, 1), "rock")
	game.load("slot")
	test.step(3)
	test.equal(#tilemap.find(world.find("level"), "Ground"), 4)
	test.near(height_at(1.5), -2)
end

function Tests.mistakes_say_what_was_meant()
	local function refusal(...)
		local is_done, message = pcall(tilemap.set, ...)
		assert(not is_done)
		return tostring(message)
	end
	local level = world.find("level")
	assert(refusal(level, "Grond", cell(0, 0)):find("Ground"))
	assert(refusal(level, "Ground", cell(0, 0), "rok"):find("rock"))
	assert(refusal(level, "Ground", cell(0, 0), 9):find("layer `Ground`, cell %(0, 0%).*has no tile 9"))
	assert(refusal(world.find("camera"), "Ground", cell(0, 0)):find("no `Tilemap`"))
	test.step()
end

return Tests
