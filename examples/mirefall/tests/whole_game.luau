-- From the title to the end, through input alone.

local Bot = require("./lib/bot")

local Tests = {}

-- Software drivers differ at the edges of so many triangles.
local ROUGHLY = { channel = 24, pixels = 0.01 }

local function enter_the_arena(): Entity
	test.click("solo")
	Bot.wait_for("the arena loads", 5, function()
		return #world.tagged("knight") == 1
	end)
	return Bot.knight(1)
end

local function has_ended(): boolean
	return Bot.rules().phase == "won" or Bot.rules().phase == "lost"
end

function Tests.a_knight_who_fights_and_dodges_beats_every_wave_and_the_king()
	test.resize(480, 270)
	test.step()
	test.screenshot("title", ROUGHLY)
	local knight, kings_moves = enter_the_arena(), {}
	Bot.ring_the_bell(knight)
	Bot.wait_for("the game ends", 300, has_ended, function()
		Bot.fight(knight)
		for _, king in world.tagged("king") do
			kings_moves[animation.playing(king).name] = true
		end
	end)
	test.equal(Bot.rules().phase, "won")
	test.equal(kings_moves, { Rise = true, Move = true, Smash = true, Leap = true, Roar = true, Die = true })

	test.wait(2.5)
	test.equal(test.read("verdict"), "Victory")
	test.click("ending/leave")
	test.wait(0.2)
	test.equal(test.read("solo"), "Fight alone")
end

function Tests.a_knight_who_stands_still_falls_and_can_try_again()
	Bot.ring_the_bell(enter_the_arena())
	Bot.wait_for("the game ends", 90, has_ended)
	test.wait(2.5)
	test.equal(test.read("verdict"), "Defeat")
	test.near(test.read("life"), 0, 0.01)

	test.press("pad_south")
	test.wait(0.5)
	test.equal(Bot.rules().phase, "waiting")
	test.equal(test.read("life"), 1)
	test.equal(#world.tagged("foe"), 0)
end

function Tests.the_pause_menu_stops_the_fight()
	Bot.ring_the_bell(enter_the_arena())
	test.press("escape")
	test.wait(5)
	test.equal(Bot.rules().phase, "resting")
	test.press("escape")
	test.wait(3.5)
	test.equal(Bot.rules().phase, "fighting")
end

return Tests
