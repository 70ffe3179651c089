local Pilot = require("./lib/pilot")

local Tests = {}

local function visit(x: number, y: number)
	Pilot.hero():teleport(vector.create(x, y + 0.05))
	test.step(3)
end

local function tumble()
	visit(70.5, 2)
	assert(Pilot.hero():has_tag("hurt"), "the brambles did not hurt")
	test.wait(1)
end

function Tests.a_hurt_duck_wakes_at_the_start_or_at_the_last_lantern()
	test.load("levels/reeds.scene.json")
	tumble()
	test.near(Pilot.place(), vector.create(3.5, 1), 0.05)
	visit(47.5, 3)
	tumble()
	test.near(Pilot.place(), vector.create(47.5, 3), 0.05)
	test.equal(shared.tally.tumbles, 2)
end

function Tests.foes_hurt_from_the_side_and_are_beaten_from_above()
	for _, meeting in { { "reeds", "crayfish", 41 }, { "hollow", "hornet", 50 } } do
		test.load(`levels/{meeting[1]}.scene.json`)
		local foe = Pilot.near(meeting[2], meeting[3], 1)
		visit(foe:world_position().x - 0.6, foe:world_position().y)
		assert(Pilot.hero():has_tag("hurt") and foe.exists)
		test.wait(1)
		visit(foe:world_position().x, foe:world_position().y + 0.9)
		test.wait(0.3)
		assert(not Pilot.hero():has_tag("hurt") and not foe.exists)
	end
end

function Tests.the_next_run_continues_from_the_last_lantern()
	test.step()
	assert(not world.find("continue").enabled)
	test.load("levels/reeds.scene.json")
	visit(9.5, 2)
	visit(47.5, 3)
	visit(52.5, 5)
	test.equal(test.read("count"), "2 / 24")

	test.restart()
	test.click("continue")
	test.wait(0.5)
	test.equal({ test.read("count"), #world.tagged("firefly") }, { "1 / 24", 23 })
	test.near(Pilot.place(), vector.create(47.5, 3), 0.05)
	tumble()
	test.near(Pilot.place(), vector.create(47.5, 3), 0.05)
end

function Tests.a_new_game_asks_before_it_replaces_a_saved_one()
	test.load("levels/hollow.scene.json")
	test.step()
	for _, answer in { { "keep", "Glowing Hollow" }, { "start_over", "Sunset Reeds" } } do
		test.restart()
		test.click("new_game")
		test.step()
		test.equal(ui.focused().name, "keep")
		test.click(answer[1])
		test.wait(1)
		test.restart()
		test.click("continue")
		test.wait(1)
		test.equal(test.read("banner"), answer[2])
	end
end

function Tests.a_level_that_is_reached_is_kept()
	test.load("levels/reeds.scene.json")
	visit(106, 3)
	Pilot.finish()
	test.step()
	test.restart()
	test.click("continue")
	test.wait(1)
	test.equal({ test.read("banner"), shared.tally.fireflies }, { "Glowing Hollow", 24 })
end

return Tests
