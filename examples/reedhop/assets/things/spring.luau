--!strict
-- A toadstool that throws the hero high.

local Spring = { height = 7, cap = field.entity() }

type Spring = typeof(Spring) & { entity: Entity }

function Spring.on_sensor_enter(self: Spring, touch: SensorEnter)
	touch.other:send("launch", self.height, false)
	sound.play("sounds/spring.ogg")
	timer.tween(self, {
		entity = self.cap,
		field = "Transform.scale",
		from = vector.create(1.35, 0.45, 1),
		to = vector.one,
		seconds = 0.7,
		ease = "elastic_out",
	})
end

return Spring
