--!strict
-- Shows how the game stands, and plays its music. Each machine runs its own.

local Combat = require("./combat")
local Health = require("./health")
local Rules = require("./rules")
local WAVES = require("./waves")

local Hud = { rules = field.entity(), phase = "" }

type Hud = typeof(Hud) & { entity: Entity }

local function announce(self: Hud, rules: typeof(Rules))
	if rules.phase == "waiting" then
		sound.play_music("sounds/dusk.ogg", 1)
	elseif rules.phase == "resting" or rules.phase == "fighting" then
		sound.play_music(if rules.wave == #WAVES then "sounds/king.ogg" else "sounds/battle.ogg", 2)
		self.entity:child("wave").Label.text = `Wave {rules.wave} of {#WAVES}`
		self.entity:child("banner").Label.text = WAVES[rules.wave].title
	else
		sound.stop_music(0.5)
		sound.play(if rules.phase == "won" then "sounds/won.ogg" else "sounds/lost.ogg")
	end
	local opacity = if rules.phase == "resting" then 1 else 0
	timer.tween(self, { entity = self.entity:child("banner"), field = "Style.opacity", to = opacity, seconds = 0.5 })
	self.entity:child("hints").enabled = rules.phase == "waiting"
end

function Hud.late_update(self: Hud, dt: number)
	local rules: typeof(Rules) = assert(self.rules):script()
	if rules.phase ~= self.phase then
		self.phase = rules.phase
		announce(self, rules)
	end
	self.entity:child("hints/company").enabled = net.status() == "hosting" and #net.players() < 2
	self.entity:child("hints/buttons").enabled = #input.gamepads() > 0

	local knight, king = Combat.own_knight(), world.tagged("king")[1]
	local life = self.entity:child("own/life").ProgressBar
	local kings_life = self.entity:child("boss/kings_life").ProgressBar
	life.value += ((if knight then Health.share(knight) else 1) - life.value) * 12 * dt
	kings_life.value += ((if king then Health.share(king) else 0) - kings_life.value) * 12 * dt
	self.entity:child("boss").enabled = king ~= nil
end

return Hud
