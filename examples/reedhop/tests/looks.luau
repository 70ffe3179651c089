local Tests = {}

local function picture(scene: string, name: string, hero_at: vector?)
	test.resize(384, 216)
	test.load(`{scene}.scene.json`)
	if hero_at then
		world.find("hero"):teleport(hero_at)
		camera.snap()
	end
	test.wait(0.6)
	test.screenshot(name, { channel = 16, pixels = 0.005 })
end

function Tests.the_title_and_the_levels_look_as_they_did()
	picture("menus/title", "title")
	picture("levels/reeds", "reeds", vector.create(34, 3.1))
	picture("levels/hollow", "hollow", vector.create(56, 4.1))
	picture("levels/mill", "mill", vector.create(12, 2.1))
end

return Tests
