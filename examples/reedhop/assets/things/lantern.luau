--!strict
-- A checkpoint. Lighting it saves the game.

local Progress = require("../progress")

local Lantern = { flame = field.entity() }

type Lantern = { entity: Entity, flame: Entity }

function Lantern.on_sensor_enter(self: Lantern, touch: SensorEnter)
	if self.flame.enabled then
		return
	end
	self.flame.enabled = true
	animation.play(self.entity, "lit")
	world.spawn("things/sparkle.scene.json", self.flame:world_position())
	sound.play("sounds/lantern.ogg")
	touch.other:send("set_home", self.entity:world_position())
	Progress.save()
end

return Lantern
