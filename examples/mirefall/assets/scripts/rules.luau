--!strict
-- The course of a game, at the server: a knight for each player, the waves, and who has won.

local Combat = require("./combat")
local WAVES = require("./waves")

local Rules = {
	-- Then "resting" and "fighting" in turn, and at last "won" or "lost".
	phase = field.replicated("waiting"),
	wave = field.replicated(0),
	summoned = 0,
	to_come = 0,
}

Rules.remote_calls = { play_again = { to = "server", from_anyone = true } }

type Rules = typeof(Rules) & { entity: Entity }

local REST_SECONDS = 3
local SECONDS_BETWEEN_FOES = 0.6
local HEALING = 40
-- For each knight past the first, foes have this much more life.
local TOUGHENING = 0.5

local function rest(self: Rules)
	self.phase = "resting"
	self.wave += 1
	for _, knight in world.tagged("knight") do
		knight:send("heal", HEALING)
	end
	timer.after(self, REST_SECONDS, "fight")
end

local function win(self: Rules)
	self.phase = "won"
	for _, knight in world.tagged("knight") do
		animation.play(knight, "Cheer")
	end
end

function Rules.on_player_joined(self: Rules, player: number)
	local side = if player == net.players()[1] then -1 else 1
	local knight = world.spawn("prefabs/knight.scene.json", vector.create(side * 1.3, 0.02, 5), vector.create(0, 180, 0))
	knight.Networked.owner = player
end

function Rules.begin(self: Rules)
	rest(self)
end

function Rules.play_again(self: Rules)
	if self.phase == "won" or self.phase == "lost" then
		game.change_scene("arena.scene.json")
	end
end

function Rules.fight(self: Rules)
	local foes = WAVES[self.wave].foes
	self.phase = "fighting"
	self.to_come, self.summoned = #foes, 0
	for index, prefab in foes do
		timer.after(self, (index - 1) * SECONDS_BETWEEN_FOES, "summon", prefab)
	end
end

-- Raises a foe from the next pool. The first is under the great arch.
function Rules.summon(self: Rules, prefab: string)
	local pools = world.tagged("pool")
	local pool = pools[self.summoned % #pools + 1]
	self.summoned, self.to_come = self.summoned + 1, math.max(self.to_come - 1, 0)
	local foe = world.spawn(prefab, pool:world_position())
	foe:turn_towards(-pool:world_position())
	foe:script("scripts/health.luau").most *= 1 + TOUGHENING * math.max(#net.players() - 1, 0)
end

function Rules.update(self: Rules)
	if self.phase ~= "fighting" then
		return
	elseif not Combat.nearest(self.entity, "knight") then
		self.phase = "lost"
	elseif self.to_come == 0 and #world.tagged("foe") == 0 then
		local go_on = if self.wave < #WAVES then rest else win
		go_on(self)
	end
end

return Rules
