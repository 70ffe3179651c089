--!strict
-- Hovers until it is caught.

local Firefly = { look = field.entity() }

type Firefly = { entity: Entity, look: Entity }

function Firefly.update(self: Firefly)
	local phase = time.now() * 3 + self.entity:world_position().x
	self.look.Transform.position = vector.create(0, math.sin(phase) * 0.08)
end

function Firefly.on_sensor_enter(self: Firefly)
	world.spawn("things/sparkle.scene.json", self.entity:world_position())
	self.entity:despawn()
	world.broadcast("on_firefly")
end

return Firefly
