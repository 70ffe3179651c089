local Tests = {}

local function at(name)
	return world.find(name):world_position()
end

local function wait_until(what, seconds, is_so)
	for _ = 1, seconds * 60 do
		if is_so() then
			return
		end
		test.step()
	end
	error(`not {what} after {seconds} s; the duck is at {at("Duck")}`)
end

local function walk_to(x)
	local side = math.sign(x - at("Duck").x)
	test.steer("move", vector.create(side, 0))
	wait_until(`at {x}`, 6, function()
		return (x - at("Duck").x) * side < 0.25
	end)
	test.steer("move", vector.zero)
	test.wait(0.4)
end

local function jump()
	test.press("jump")
	test.wait(1.1)
end

local function put_duck(x, y)
	test.step()
	world.find("Duck").Transform.position = vector.create(x, y)
	test.wait(0.5)
end

local function drag(from, to, seconds)
	test.point(camera.to_screen(from))
	test.hold("grab")
	for step = 0, seconds * 60 do
		test.point(camera.to_screen(from + (to - from) * math.min(step / 30, 1)))
		test.step()
	end
	test.release("grab")
end

function Tests.the_duck_jumps_up_through_the_ledges_to_a_star_and_drops_back()
	test.step(5)
	for _ = 1, 4 do
		jump()
	end
	test.near(at("Duck").y, 3.46, 0.02)
	test.equal(world.find("Score").Text.text, "Stars to find: 3")
	test.hold("move.down")
	test.wait(1.5)
	test.near(at("Duck").y, -4.94, 0.02)
end

function Tests.the_duck_pushes_a_crate()
	test.step()
	walk_to(-9)
	assert(world.find("loose"):find("crate"):world_position().x > -8.4, "the crate has not moved")
end

function Tests.the_duck_takes_the_steps_the_bridge_and_the_slope_without_a_jump()
	put_duck(-8.5, -4.9)
	walk_to(0)
	local ground = world.find("Duck").Character2d.ground
	assert(ground:has_tag("plank") and at("Duck").y < -4.1)
	walk_to(6.5)
	test.near(at("Duck").y, -4.9, 0.1)
	test.equal(#world.tagged("star"), 3)
end

function Tests.the_duck_drops_through_the_bridge_floats_and_jumps_out()
	put_duck(-1, -4)
	test.hold("move.down")
	test.wait(0.6)
	test.release("move.down")
	walk_to(1)
	test.wait(1.5)
	test.near(at("Duck").y, -5.6, 0.2)
	test.equal(#world.tagged("star"), 3)
	jump()
	assert(world.find("Duck").Character2d.ground:has_tag("plank"))
end

function Tests.the_duck_tips_the_seesaw()
	test.wait(2)
	assert(world.find("Seesaw").Transform.rotation.z < -12)
	put_duck(7.9, -3.8)
	test.wait(1.5)
	assert(world.find("Seesaw").Transform.rotation.z > 12)
end

function Tests.the_lift_carries_the_duck_to_the_balcony()
	put_duck(12.8, -4.7)
	test.wait(4.1)
	walk_to(10.4)
	test.near(at("Duck").y, 2.16, 0.02)
	test.equal(#world.tagged("star"), 3)
end

function Tests.marbles_run_down_to_the_pond_and_float()
	test.wait(20)
	local afloat = 0
	for _, thing in physics2d.touching(world.find("Water")) do
		afloat += if thing:has_tag("marble") and thing:world_position().y > -5.9 then 1 else 0
	end
	assert(afloat >= 8, `only {afloat} are afloat`)
	test.equal(#world.tagged("marble"), 24)
end

function Tests.the_weight_swings_into_the_crates()
	test.step()
	drag(at("Weight"), vector.create(-10.7, 1.6), 1.5)
	test.wait(3)
	assert(world.find("crate6"):find("crate"):world_position().y < 0.3, "the top crate has not fallen")
end

function Tests.a_gentle_pull_leaves_the_lantern_hanging_and_a_hard_one_tears_it_off()
	for _, pull in { 1, 6 } do
		test.wait(1)
		drag(at("Lantern"), at("Lantern") - vector.create(0, pull), 1)
		test.equal(world.find("Lantern"):has("Joint2d"), pull == 1)
	end
end

function Tests.queries_find_the_level_before_the_first_step()
	local above, down, water = vector.create(-2.9, 0), vector.create(0, -1), world.find("Water")
	test.equal(physics2d.cast_ray(above, down).entity.name, "land")
	test.equal(physics2d.cast_ray(above, down, 20, { sensors = true }).entity, water)
	test.equal(physics2d.cast_ray(above, down, 20, { layers = { "marbles" } }), nil)
	test.equal(#physics2d.cast_ray_all(vector.create(-12.4, 5), down), 6)
	test.near(physics2d.cast_shape({ circle = { radius = 0.5 } }, vector.create(-11.5, 5), down).distance, 1.6, 0.01)
	test.equal(physics2d.at_point(at("Weight")), { world.find("Weight") })
	test.equal(#physics2d.overlap({ box = { size = { 2, 2 } } }, vector.create(-6.85, -0.1)), 6)
	assert(not pcall(physics2d.cast_ray, above, vector.zero))
end

function Tests.a_saved_game_keeps_the_bridge_and_the_swing_of_the_weight()
	test.step()
	physics2d.apply_impulse(world.find("Weight"), vector.create(-60, 0))
	test.wait(0.3)
	game.save("swing")
	test.wait(0.5)
	local weight, census = at("Weight"), physics2d.census()
	test.wait(3)
	game.load("swing")
	test.step(31)
	test.near(at("Weight"), weight, 0.06)
	test.equal(physics2d.census().joints, census.joints)
end

function Tests.in_3d_the_chain_knocks_the_wall_down_and_the_walker_climbs_the_hill()
	test.press("switch")
	test.step(3)
	test.steer("move", vector.create(-0.55, 0.83))
	test.wait(1.5)
	test.steer("move", vector.zero)
	test.wait(2)
	assert(world.find("Walker").Character3d.on_ground and at("Walker").y > 1.6)
	assert(at("block6").y < 2, "the top block has not fallen")
end

function Tests.it_looks_right_with_and_without_the_overlay()
	test.wait(9)
	test.screenshot("playground")
	test.press("overlay")
	test.step()
	test.screenshot("overlay")
	test.press("switch")
	test.wait(1.3)
	test.screenshot("solids")
end

return Tests
