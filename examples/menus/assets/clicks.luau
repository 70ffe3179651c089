--!strict
-- The sounds of every widget under this entity.

local Clicks = {}

function Clicks.on_focus()
	sound.play("sounds/tick.wav")
end

function Clicks.on_change()
	sound.play("sounds/tick.wav", { pitch = 1.25 })
end

function Clicks.on_click()
	sound.play("sounds/chime.wav")
end

return Clicks
