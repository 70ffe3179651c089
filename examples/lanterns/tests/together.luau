local Tests = {}

local function duck_of(player)
	for _, duck in world.tagged("duck") do
		if duck:owner() == player then
			return duck
		end
	end
	error(`player {player} has no duck`)
end

local function meet()
	test.lag(0.15, 0.1)
	test.join()
	test.wait(1)
end

-- Each steers by what their own machine shows, and quacks at the pike.
local function swim_to(lantern)
	for player, side in { -0.6, 0.6 } do
		local duck = duck_of(player)
		local place = if player == 1 then duck.Transform.position else test.seen(player, duck, "Transform.position")
		test.play_as(player)
		test.steer("move", lantern:world_position() + vector.create(side, -0.5, 0) - place)
		if vector.magnitude(world.find("pike"):world_position() - place) < 1.8 then
			test.press("quack")
		end
	end
	test.step(6)
end

function Tests.the_lobby_shows_until_a_friend_has_joined()
	test.wait(0.5)
	test.screenshot("lobby")
	meet()
	test.equal(world.find("menu").enabled, false)
end

function Tests.a_duck_moves_at_once_for_its_player_and_soon_for_the_other()
	meet()
	local duck = duck_of(2)
	local start = duck.Transform.position
	test.play_as(2)
	test.hold("move.right")
	test.step()
	assert(test.seen(2, duck, "Transform.position").x > start.x, "the duck waits for the server")
	test.equal(duck.Transform.position, start)
	test.wait(0.3)
	test.release("move.right")
	test.wait(2)
	assert(duck.Transform.position.x > start.x + 0.5, "the server has not moved it")
end

function Tests.one_duck_lights_nothing()
	meet()
	test.leave(2)
	test.wait(0.5)
	test.equal(#world.tagged("duck"), 1)
	local lantern = world.tagged("lantern")[1]
	duck_of(1):teleport(lantern:world_position())
	test.wait(3)
	test.equal(lantern:script().warmth, 0)
end

function Tests.two_ducks_light_the_pond_and_it_starts_again()
	meet()
	local rules, lanterns = world.find("rules"), world.tagged("lantern")
	for round, number in { 1, 2, 4, 5, 3 } do
		local lantern, has_posed = lanterns[number], round ~= 3
		while not lantern:script().is_lit do
			assert(time.now() < 90, `lantern {number} is never lit`)
			swim_to(lantern)
			if not has_posed and lantern:script().warmth > 0.7 then
				test.screenshot("together")
				has_posed = true
			end
		end
	end
	test.wait(1)
	test.equal(test.seen(2, rules, "dark"), 0)
	test.equal(test.seen(2, lanterns[3], "Sprite.texture"), "art/bloom.svg")

	test.wait(7)
	test.equal(test.seen(2, world.find("rules"), "dark"), 5)
	test.equal(#world.tagged("duck"), 2)
end

return Tests
