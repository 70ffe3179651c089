local Tests = {}

local function press(...)
	for _, key in { ... } do
		test.press(key)
		test.step(2)
	end
end

local function focus()
	return ui.focused().name
end

local function go_down_to(name)
	for _ = 1, 12 do
		if focus() == name then
			return
		end
		press("pad_down")
	end
	error(`the focus never came to {name}`)
end

local function duck()
	return world.find("duck").Transform.position
end

local function screenshot(name)
	test.wait(0.2)
	test.screenshot(name)
end

function Tests.a_gamepad_alone_does_everything()
	test.step()
	test.equal(focus(), "play")
	screenshot("title")
	press("pad_down", "pad_south")
	test.equal(ui.menu().name, "settings")

	-- Q, then W and E from the keyboard on the screen; the E is erased again.
	press("pad_south", "pad_south", "pad_right", "pad_south", "pad_right", "pad_south", "pad_west")
	screenshot("keyboard")
	press("pad_start")
	test.equal(test.read("name"), "Qw")

	press("left_stick_down", "left_stick_down", "pad_south", "pad_down")
	screenshot("languages")
	press("pad_south")
	test.equal(test.read("heading"), "Einstellungen")

	press("pad_down", "pad_left", "pad_left")
	test.near(sound.bus_volume("master"), 0.7)
	press("pad_down", "pad_south")
	test.equal(storage.get("fullscreen"), true)

	go_down_to("jump")
	press("pad_south")
	screenshot("rebinding")
	press("pad_east")
	test.equal(input.keys("jump"), { "space", "pad_east" })
	test.equal(ui.menu().name, "settings")

	press("pad_east")
	test.equal(focus(), "open_settings")
	test.equal(test.read("welcome"), "Guten Abend, Qw.")
	press("pad_up", "pad_south")
	test.equal(test.read("name_tag"), "Qw")

	press("pad_east")
	test.wait(0.2)
	press("pad_start")
	local height = duck().y
	assert(height > -2, "the new button does not jump")
	screenshot("pause")
	test.equal(duck().y, height)

	go_down_to("leave")
	press("pad_south", "pad_up")
	test.press("pad_south")
	test.step()
	assert(test.has_quit())
end

function Tests.the_press_that_resumes_does_not_jump()
	test.load("game.scene.json")
	for _, keys in { { "escape", "space" }, { "pad_start", "pad_south" }, { "escape", "escape" } } do
		press(keys[1])
		assert(time.paused())
		press(keys[2])
		test.wait(0.1)
		assert(not time.paused())
		test.near(duck().y, -2.8)
	end
end

function Tests.catching_a_firefly_shows_in_the_hud()
	test.load("game.scene.json")
	test.hold("d")
	test.wait(0.6)
	test.release("d")
	press("space")
	test.wait(0.6)
	test.equal({ test.read("score"), test.read("jar") }, { "1 of 5", 1 })
	screenshot("game")
end

function Tests.a_mouse_changes_the_settings()
	test.click("open_settings")
	test.type_into("name", "[bright]{name}")
	test.choose("language", "Русский")
	test.click("volume")
	test.equal(test.read("volume"), 0.5)

	test.click("swim_left")
	press("d")
	test.equal({ input.keys("swim_left")[1], input.keys("swim_right")[1] }, { "d", "a" })
	test.click("reset")
	test.step()
	test.equal(input.keys("swim_left")[1], "a")

	test.click("back")
	test.step()
	test.equal(test.read("welcome"), "Добрый вечер, [bright]{name}.")
end

function Tests.the_wait_for_a_key_ends_by_itself()
	test.click("open_settings")
	test.click("jump")
	test.wait(5.1)
	press("pad_east")
	test.equal(input.keys("jump"), { "space", "pad_south" })
	test.equal(ui.menu().name, "title")
end

return Tests
