-- A sensor that the duck collects.

local Star = {}

type Star = { entity: Entity }

function Star.start(self: Star)
	timer.loop(self, {
		{ field = "Transform.scale", to = vector.one * 1.15, seconds = 0.6, ease = "sine_in_out" },
		{ field = "Transform.scale", to = vector.one, seconds = 0.6, ease = "sine_in_out" },
	})
end

function Star.on_sensor_enter(self: Star, touch: SensorEnter)
	if touch.other.name == "Duck" then
		self.entity:despawn()
	end
end

return Star
