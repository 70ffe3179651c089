-- Two machines, over a network that is slow and loses packets.

local Bot = require("./lib/bot")
local Combat = require("scripts/combat")

local Tests = {}

local function meet(): (Entity, Entity)
	test.click("host")
	test.lag(0.1, 0.03)
	test.join()
	Bot.wait_for("both are in the arena", 5, function()
		return #world.tagged("knight") == 2
	end)
	test.wait(1)
	return Bot.knight(1), Bot.knight(2)
end

function Tests.two_knights_clear_two_waves_and_each_sees_the_same_fight()
	local host, guest = meet()
	Bot.ring_the_bell(host)
	local slain_by = {}
	Bot.wait_for("the third wave comes", 120, function()
		return Bot.rules().wave == 3
	end, function()
		for player, knight in { host, guest } do
			test.play_as(player)
			Bot.fight(knight)
		end
		for _, foe in world.tagged("foe") do
			if Combat.state(foe) == "Die" and animation.playing(foe).progress > 0.5 then
				slain_by[Combat.nearest(foe, "knight"):owner()] = true
				test.equal(test.seen(2, foe, "lost"), foe:script("scripts/health.luau").most)
				test.equal(test.seen(2, foe, "Animator.clip"), "Die")
			end
		end
	end)
	test.equal(slain_by, { true, true })
	test.wait(1)
	test.equal(test.seen(2, world.find("rules"), "wave"), 3)
	test.near(test.seen(2, guest, "Transform.position"), guest.Transform.position, 0.05)
end

function Tests.the_guest_sees_the_host_swing_swings_at_once_and_steers_by_their_own_camera()
	test.resize(480, 270)
	local _, guest = meet()
	test.press("attack")
	test.wait(0.4)
	test.play_as(2)
	test.screenshot("the_host_swings", { channel = 24, pixels = 0.01 })
	test.press("attack")
	test.step(3)
	test.equal(Combat.state(guest), "Move")
	test.near(test.seen(2, guest, "Animator.time"), 0.05)
	test.wait(0.2)
	test.equal(Combat.state(guest), "Slash")

	test.wait(1)
	local start = guest.Transform.position
	test.move_mouse(vector.create(600, 0, 0))
	test.step(2)
	test.hold("move.up")
	test.wait(0.6)
	test.near(vector.normalize(guest.Transform.position - start), vector.create(1, 0, 0), 0.05)
end

function Tests.a_fallen_friend_rises_when_the_wave_is_cleared()
	local host, guest = meet()
	Bot.ring_the_bell(host)
	guest:send("hurt", 100, host)
	test.wait(1)
	test.equal(test.seen(2, guest, "Animator.clip"), "Die")
	Bot.wait_for("the second wave comes", 60, function()
		return Bot.rules().wave == 2
	end, function()
		Bot.fight(host)
	end)
	test.wait(1)
	test.equal(test.seen(2, guest, "Animator.clip"), "Move")
	test.equal(test.seen(2, guest, "lost"), 60)
end

function Tests.a_guest_joins_in_mid_fight_and_after_a_defeat_starts_again()
	test.click("host")
	test.wait(0.2)
	local host = Bot.knight(1)
	Bot.ring_the_bell(host)
	test.wait(5)
	test.join()
	test.wait(0.5)
	test.equal(test.seen(2, world.find("rules"), "phase"), "fighting")
	test.equal(test.seen(2, world.tagged("foe")[1], "most"), 30)

	for _, knight in world.tagged("knight") do
		knight:send("hurt", 100, host)
	end
	test.wait(2.5)
	test.play_as(2)
	test.click("again")
	test.wait(1)
	test.equal(test.seen(2, world.find("rules"), "phase"), "waiting")
	test.equal(#world.tagged("knight"), 2)
end

function Tests.the_guest_is_back_at_the_title_when_the_host_leaves()
	meet()
	test.press("pause")
	test.step(2)
	test.click("pause/leave")
	test.wait(1)
	test.play_as(2)
	-- A click fails unless the button is there and enabled on that machine.
	test.click("solo")
	test.equal(net.status(), "offline")
end

return Tests
