local Tests = {}

function Tests.sails_and_takes_fares()
	test.hold("move.right")
	test.wait(1.1)
	test.near(world.find("Ferry").Transform.position.x, 6.6, 0.11)
	test.equal(shared.takings, 12)
	test.equal(#world.tagged("cargo"), 5)
end

function Tests.knows_the_bank_and_its_words()
	test.step(2)
	local bank = world.with("Tilemap")[1]
	assert(tilemap.is_solid(bank, vector.zero) and not tilemap.is_solid(bank, vector.create(3, 0, 0)))
	test.near(physics2d.cast_ray(vector.create(-3.5, 0, 0), vector.create(0, -1, 0)).distance, 2, 0.01)
	text.set_language("de")
	test.equal(text.translate("pier"), "Steg")
end

function Tests.visits_the_island()
	test.load("island.scene.json")
	test.wait(2)
	test.near(world.find("Heron").Transform.position.x, 2, 0.3)
	test.equal(animation.playing(world.find("Heron")).name, "Greet")
	test.near(world.find("Buoy").Transform.position.y, 1, 0.05)
	test.near(world.find("Gate").Transform.position.y, 2, 0.001)
	test.click("back")
	test.wait(0.1)
	assert(world.find("Ferry"))
end

return Tests
