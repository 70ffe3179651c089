-- Run these with `wigeon test`. Scripts see a Rust component as they see the engine's.

local Tests = {}

function Tests.the_duck_swims_as_fast_as_its_component_says()
	local duck = world.find("Duck")
	duck.Swimmer.speed = 2
	test.steer("move", vector.create(1, 0, 0))
	test.wait(2)
	assert(math.abs(duck.Swimmer.velocity.x - 2) < 0.01)
end

return Tests
