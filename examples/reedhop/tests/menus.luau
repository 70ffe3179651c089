local Pilot = require("./lib/pilot")

local Tests = {}

local function press(...: string)
	for _, key in { ... } do
		test.press(key)
		test.step(3)
	end
end

function Tests.a_gamepad_alone_works_the_menus_and_the_duck()
	test.step()
	press("pad_down", "pad_south", "pad_down", "pad_left", "pad_east")
	test.near(sound.bus_volume("music"), 0.7)
	press("pad_up", "pad_south")
	test.wait(0.8)

	test.hold("left_stick_right")
	test.wait(0.4)
	press("pad_south")
	assert(Pilot.place().x > 5 and Pilot.place().y > 1.3, `the duck is at {Pilot.place()}`)
	test.release("left_stick_right")

	press("pad_start")
	local paused_at = Pilot.place()
	test.wait(0.5)
	test.equal({ ui.focused().name, Pilot.place() }, { "resume", paused_at })
	press("pad_down", "pad_south")
	test.equal(ui.menu().name, "settings")
	press("pad_east", "pad_down", "pad_south")
	test.equal({ ui.focused().name, time.paused() }, { "continue", false })
	press("pad_south")
	assert(world.find("hero"))
end

function Tests.resuming_does_not_jump()
	test.load("levels/reeds.scene.json")
	test.wait(0.2)
	press("pad_start", "pad_south")
	assert(not time.paused() and Pilot.is_grounded())
end

function Tests.settings_are_kept_between_runs_and_under_a_saved_game()
	test.load("levels/reeds.scene.json")
	press("escape")
	test.click("open_settings")
	press("down", "down", "left", "left", "left")
	test.click("fullscreen")

	test.restart()
	test.click("open_settings")
	test.equal(test.read("fullscreen"), true)
	test.near(test.read("effects"), 0.5)
	test.click("back")
	test.click("continue")
	test.step(3)
	assert(world.find("hero"))
	test.near(sound.bus_volume("effects"), 0.5)
end

function Tests.a_loading_screen_comes_before_a_level()
	test.step()
	test.press("enter")
	test.wait(0.35)
	test.near(test.read("bar"), 0.5, 0.1)
	test.wait(0.35)
	assert(world.find("hero"))
end

return Tests
