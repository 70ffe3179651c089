local Tests = {}

function Tests.a_press_lasts_one_step()
	test.press("space")
	test.step()
	assert(input.pressed("again") and input.held("space") and input.any_pressed() == "space")
	test.step()
	assert(input.released("again") and not input.pressed("again") and not input.held("space"))
	assert(not pcall(input.pressed, "agian"))

	test.hold("move.left", 1)
	test.type("é")
	test.step()
	test.equal({ input.axis("move", 1).x, input.axis("move", 0).x, input.text() }, { -1, 0, "é" })
end

function Tests.a_rebind_counts_from_the_next_step()
	input.rebind("again", { "j" })
	test.step(2)
	test.press("j")
	test.step()
	assert(input.pressed("again"))
	test.equal(input.keys("again"), { "j" })
end

function Tests.the_pointer_and_the_camera_agree()
	test.click(vector.create(80 + 18, 45 - 9))
	test.step()
	assert(input.pressed("mouse_left"))
	test.near(camera.to_world(input.pointer()), vector.create(2, 1))
	test.near(camera.to_screen(vector.create(2, 1)), input.pointer())
	test.equal(window.size(), vector.create(160, 90))
end

function Tests.a_sound_lasts_as_long_as_its_file()
	local voice = sound.play("gulp.wav")
	local slow = sound.play("gulp.wav", { pitch = 0.5 })
	test.wait(0.1)
	assert(sound.is_playing(voice))
	test.wait(0.1)
	assert(not sound.is_playing(voice) and sound.is_playing(slow))
	sound.set_bus_volume("music", 0.25)
	test.equal(sound.bus_volume("music"), 0.25)
end

function Tests.a_loading_screen_comes_between_two_scenes()
	test.step()
	game.change_scene("next.scene.json", "wait.scene.json")
	test.step()
	assert(world.find("wait") and not world.find("Duck") and game.loading())
	test.step()
	assert(world.find("next") and not world.find("wait") and not game.loading())
	test.load("main.scene.json")
	assert(world.find("Duck"))
end

function Tests.a_saved_game_brings_back_entities_and_script_state()
	test.hold("move.up")
	test.wait(0.25)
	test.release("move.up")
	shared.score = 41
	game.save("one")
	test.wait(1)
	local position, text = world.find("Duck").Transform.position, world.find("Round").Text.text
	test.equal(game.saves(), { "one" })

	test.load("next.scene.json")
	shared.score = 0
	game.load("one")
	test.wait(1)
	test.near(world.find("Duck").Transform.position, position)
	test.equal(world.find("Round").Text.text, text)
	test.equal(#world.tagged("crumb"), 4)
end

function Tests.a_saved_game_brings_back_loops_under_their_ids()
	local rain = sound.play("gulp.wav", { looping = true })
	test.step()
	game.save("one")
	test.step()
	sound.stop(rain)
	local wind = sound.play("gulp.wav", { looping = true })
	test.wait(1)
	assert(not sound.is_playing(rain))
	game.load("one")
	test.wait(1)
	assert(sound.is_playing(rain) and not sound.is_playing(wind))
end

function Tests.quitting_ends_the_game()
	test.press("quit")
	test.step()
	assert(test.has_quit())
end

return Tests
