local Pilot = require("./lib/pilot")

local Tests = {}

local function start(level: string, x: number, y: number)
	test.load(`levels/{level}.scene.json`)
	Pilot.hero():teleport(vector.create(x, y + 0.05))
	test.wait(0.2)
end

local function is_rising(): boolean
	return Pilot.hero().Character2d.velocity.y > 0
end

local function is_airborne(): boolean
	return not Pilot.is_grounded()
end

local function jumps_after_leaving_a_ledge(steps: number): boolean
	start("reeds", 23, 5)
	test.hold("move.right")
	Pilot.wait_for(is_airborne)
	test.release("move.right")
	test.step(steps)
	test.press("jump")
	test.step()
	return is_rising()
end

function Tests.a_jump_works_just_after_a_ledge_and_no_later()
	assert(jumps_after_leaving_a_ledge(4))
	assert(not jumps_after_leaving_a_ledge(7))
end

local function jumps_if_pressed_at(height: number): boolean
	start("reeds", 4, 7)
	Pilot.wait_for(function()
		return Pilot.place().y < 1 + height
	end)
	test.hold("jump")
	Pilot.wait_for(Pilot.is_grounded)
	test.step()
	test.release("jump")
	return is_rising()
end

function Tests.a_jump_that_is_pressed_just_before_landing_is_kept()
	assert(jumps_if_pressed_at(1.5))
	assert(not jumps_if_pressed_at(3.5))
end

local function jump_height(steps_held: number): number
	start("reeds", 4, 1)
	test.hold("jump")
	test.step(steps_held)
	test.release("jump")
	Pilot.wait_for(function()
		return not is_rising()
	end)
	return Pilot.place().y - 1
end

function Tests.a_longer_press_jumps_higher()
	test.near(jump_height(2), 1.35, 0.15)
	test.near(jump_height(24), 3.4, 0.15)
end

function Tests.the_duck_stretches_as_it_jumps_and_squashes_as_it_lands()
	start("reeds", 4, 1)
	local duck = Pilot.hero():find("duck")
	test.hold("jump")
	test.step()
	assert(duck.Transform.scale.y > 1.2 and duck.Flipbook.tag == "rise")
	Pilot.wait_for(Pilot.is_grounded)
	test.step()
	assert(duck.Transform.scale.y < 0.85 and duck.Flipbook.tag == "stand")
end

function Tests.a_plank_is_jumped_through_stood_on_and_dropped_from()
	start("reeds", 52.5, 2)
	Pilot.hop(52.5)
	test.near(Pilot.place().y, 4, 0.05)
	test.hold("down")
	test.wait(0.5)
	test.near(Pilot.place().y, 2, 0.05)
end

function Tests.moving_platforms_carry_the_duck()
	for _, ride in { { "hollow", "lily", 34.5, 0 }, { "hollow", "lily", 75.5, 0 }, { "mill", "gondola1", 19.5, -0.88 } } do
		local level, name, x, floor = table.unpack(ride)
		test.load(`levels/{level}.scene.json`)
		local platform = Pilot.near(name, x, 1)
		local boarded = platform:world_position()
		Pilot.hero():teleport(boarded + vector.create(0, floor + 0.1))
		test.step(10)
		local seat, farthest = Pilot.place() - platform:world_position(), 0
		for _ = 1, 300 do
			test.step()
			assert(Pilot.is_grounded(), `it fell off the {name}`)
			test.near(Pilot.place() - platform:world_position(), seat, 0.08)
			farthest = math.max(farthest, vector.magnitude(platform:world_position() - boarded))
		end
		assert(farthest > 4.9, `the {name} hardly moved`)
	end
end

return Tests
