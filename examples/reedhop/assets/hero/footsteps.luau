--!strict
-- Sounds the `step` events of the duck's sprite sheet.

local Footsteps = {}

function Footsteps.on_animation_event()
	sound.play("sounds/step.ogg", { pitch = 0.8 + math.random() * 0.4 })
end

return Footsteps
