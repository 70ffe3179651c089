--!strict
-- The sounds of every widget under this entity.

local Clicks = {}

function Clicks.on_focus()
	sound.play("sounds/tick.ogg")
end

function Clicks.on_change()
	sound.play("sounds/tick.ogg", { pitch = 1.25 })
end

function Clicks.on_click()
	sound.play("sounds/choose.ogg")
end

return Clicks
