--!strict
-- The end of a level.

local Goal = { confetti = field.entity() }

type Goal = { confetti: Entity }

function Goal.on_sensor_enter(self: Goal, touch: SensorEnter)
	if touch.other:has_tag("held") then
		return
	end
	touch.other:set_tag("held")
	self.confetti:burst(70)
	sound.play("sounds/goal.ogg")
	world.broadcast("on_goal")
end

return Goal
