local Tests = {}

local function duck()
	return world.find("duck").Transform.position
end

local function start_at(x, y)
	test.step()
	world.find("duck"):teleport(tilemap.center_of(world.find("cave"), vector.create(x, y)))
	test.wait(0.3)
end

function Tests.the_duck_jumps_up_through_a_plank_and_drops_back()
	start_at(12, 11)
	test.press("jump")
	test.wait(1)
	test.near(duck().y, -8.54, 0.02)
	test.screenshot("cavern")
	test.hold("down")
	test.wait(1)
	test.near(duck().y, -11.54, 0.02)
end

function Tests.digging_down_mends_the_rock_around_the_hole_and_the_duck_falls_in()
	local cave, beside = world.find("cave"), vector.create(3, 11)
	start_at(4, 10)
	test.equal(tilemap.get(cave, "Rock", beside), 14)
	test.hold("down")
	test.press("dig")
	test.wait(0.6)
	test.equal(tilemap.get(cave, "Rock", beside), 12)
	test.near(duck().y, -11.54, 0.02)
end

function Tests.the_firefly_finds_its_way_down_the_pit_and_never_enters_rock()
	local cave, firefly = world.find("cave"), world.find("firefly")
	start_at(22, 13)
	for _ = 1, 300 do
		test.step()
		assert(not tilemap.is_solid(cave, tilemap.cell_at(cave, firefly.Transform.position)))
	end
	assert(vector.magnitude(firefly.Transform.position - duck()) < 4)
end

function Tests.a_crystal_that_is_touched_is_counted()
	start_at(18, 10)
	test.equal(test.read("score"), "Crystals left: 6")
	test.hold("right")
	test.wait(0.4)
	test.equal(test.read("score"), "Crystals left: 5")
end

return Tests
