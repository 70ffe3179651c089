-- The knight's moves, the foes' paths and the camera, each on a stage that the test sets.

local Bot = require("./lib/bot")
local Combat = require("scripts/combat")

local Tests = {}

local function knight_at(x: number, z: number): Entity
	test.load("arena.scene.json")
	test.step()
	Bot.knight(1):teleport(vector.create(x, 0.02, z))
	return Bot.knight(1)
end

local function risen(kind: string, x: number, z: number): Entity
	local foe = world.spawn(`prefabs/{kind}.scene.json`, vector.create(x, 0, z))
	Bot.wait_for("it has risen", 2, function()
		return Combat.state(foe) == "Move"
	end)
	return foe
end

local function lost(fighter: Entity): number
	return fighter:script("scripts/health.luau").lost
end

function Tests.three_presses_chain_three_blows_and_each_lands_in_mid_swing()
	local knight, blows = knight_at(0, 4), {}
	local crayfish = risen("crayfish", 0, 2)
	crayfish:script().until_attack = 10
	for step = 0, 89 do
		if step % 17 == 0 and step < 40 then
			test.press("mouse_left")
		end
		local before = lost(crayfish)
		test.step()
		if lost(crayfish) > before then
			local playing = animation.playing(knight)
			test.near(playing.progress, 0.42, 0.07)
			assert(world.find("blade").Trail.emitting, "the sword leaves no trail")
			table.insert(blows, `{playing.name} {lost(crayfish) - before}`)
			test.step()
			assert(crayfish:get("Model.params.x") > 0.5, "the crayfish does not flash")
			local numbers = world.with("Label")
			test.equal(numbers[#numbers].Label.text, tostring(lost(crayfish) - before))
		end
	end
	test.equal(blows, { "Slash 10", "Backslash 12", "Whirl 24" })
	test.equal(Combat.state(knight), "Move")
	test.near(crayfish:find("overhead/bar").ProgressBar.value, 24 / 70)
end

function Tests.a_late_press_starts_the_combo_again()
	local knight = knight_at(0, 4)
	for _ = 1, 2 do
		test.press("pad_west")
		test.step(2)
		test.equal(Combat.state(knight), "Slash")
		test.wait(0.5)
	end
end

function Tests.a_roll_escapes_the_bite_that_hurts_one_who_stands()
	local knight = knight_at(0, 4)
	local toad = risen("toad", 0, 2.5)
	for _, dodges in { true, false } do
		Bot.wait_for("the toad is about to bite", 6, function()
			return Combat.state(toad) == "Attack" and math.abs(animation.playing(toad).progress - 0.55) < 0.02
		end)
		if dodges then
			-- Into the bite, so that distance cannot be what saves him.
			test.press("space")
		end
		test.wait(0.4)
		test.equal(lost(knight), if dodges then 0 else 8)
	end
end

function Tests.a_roll_goes_where_the_stick_points_and_cannot_be_repeated_at_once()
	local knight = knight_at(-2, 5)
	test.hold("d")
	test.press("dodge")
	test.step()
	test.release("d")
	test.wait(0.5)
	test.press("dodge")
	test.wait(0.5)
	test.near(knight.Transform.position, vector.create(2.2, 0, 5), 0.5)
end

function Tests.a_foe_walks_round_a_wall()
	local knight = knight_at(-4.5, 3.3)
	local toad, wall = risen("toad", -8.6, 1.9), vector.create(-6.6, 0, 2.6)
	Bot.wait_for("the toad arrives", 6, function()
		assert(vector.magnitude(toad.Transform.position - wall) > 0.9, "it goes through the wall")
		return vector.magnitude(Combat.between(toad, knight)) < 1.9
	end)
end

function Tests.the_mouse_turns_the_camera_and_forward_turns_with_it()
	local knight = knight_at(0, 5)
	test.move_mouse(vector.create(600, 0, 0))
	test.step(2)
	test.hold("w")
	test.wait(0.5)
	test.near(knight.Transform.position, vector.create(2.3, 0, 5), 0.3)
	test.near(knight.Animator.parameters.speed, 5.5, 0.1)
end

function Tests.the_camera_comes_in_front_of_a_pillar()
	local knight = knight_at(-5.2, -9)
	test.wait(1)
	assert(camera.main():world_position().z < -6, "the pillar hides the knight")
	knight:teleport(vector.create(0, 0.02, -9))
	test.wait(3)
	test.near(camera.main():world_position().z, -1, 0.2)
end

function Tests.the_whole_knight_shows_with_his_back_to_a_pillar()
	local knight = knight_at(-5.2, -9)
	test.hold("s")
	test.wait(1)
	for _, height in { 0, 1.8 } do
		local way = camera.main():to_local(knight:to_world(vector.create(0, height, 0)))
		assert(way.z < -2.5 and math.abs(way.y / way.z) < math.tan(math.rad(22)), `he is at {way} in the view`)
	end
end

return Tests
