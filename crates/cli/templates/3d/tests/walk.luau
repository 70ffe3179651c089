-- Run these with `wigeon test`.

local Tests = {}

local function walk_to(place, jumping)
	local duck = world.find("Duck")
	for _ = 1, 600 do
		local way = place - duck:world_position()
		if vector.magnitude(way * vector.create(1, 0, 1)) < 0.2 and duck.Character3d.on_ground then
			break
		end
		test.steer("move", vector.normalize(vector.create(way.x, -way.z, 0)))
		if jumping and duck.Character3d.on_wall then
			test.press("jump")
		end
		test.step()
	end
	test.steer("move", vector.zero)
end

function Tests.the_duck_stands_then_walks()
	local duck = world.find("Duck")
	test.wait(0.5)
	assert(animation.playing(duck).name == "Idle")

	test.steer("move", vector.create(1, 0, 0))
	test.wait(0.5)
	assert(animation.playing(duck).name == "Walk" and duck:world_position().x > 1.5)
end

function Tests.every_gem_can_be_reached()
	test.step()
	local places = {}
	for _, gem in world.tagged("gem") do
		table.insert(places, gem:world_position())
	end
	for _, place in places do
		walk_to(place, true)
	end
	assert(#places == 4 and #world.tagged("gem") == 0, `{#world.tagged("gem")} are left`)
end

return Tests
