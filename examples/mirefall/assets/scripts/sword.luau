--!strict
-- The knight's blows, timed by the events of their animations.

local Combat = require("./combat")

local Sword = { blade = field.entity(), swinging = "" }

type Sword = typeof(Sword) & { entity: Entity }
type Blow = { damage: number, ahead: number, radius: number, pitch: number }

local BLOWS: { [string]: Blow } = {
	Slash = { damage = 10, ahead = 1, radius = 1.2, pitch = 1 },
	Backslash = { damage = 12, ahead = 1, radius = 1.2, pitch = 1.15 },
	Whirl = { damage = 24, ahead = 0, radius = 2.3, pitch = 0.7 },
}

function Sword.on_animation_event(self: Sword, event: AnimationEvent)
	local blow = BLOWS[event.clip]
	if event.name == "swing" then
		self.swinging = event.clip
		sound.play_from("sounds/swing.ogg", self.entity, { pitch = blow.pitch, near = 12 })
	elseif event.name == "strike" then
		Combat.strike(self.entity, "foes", Combat.ahead(self.entity, blow.ahead), blow.radius, blow.damage)
	elseif event.name == "recover" then
		self.swinging = ""
	end
end

function Sword.late_update(self: Sword)
	-- A roll or a wound can end a swing before it recovers.
	if self.swinging ~= Combat.state(self.entity) then
		self.swinging = ""
	end
	assert(self.blade).Trail.emitting = self.swinging ~= ""
end

return Sword
