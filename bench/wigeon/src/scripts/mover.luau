local Mover = { speed = 4 }

type Mover = typeof(Mover) & { entity: Entity }

function Mover.update(self: Mover, dt: number)
	self.entity.Transform.position += vector.create(self.speed * dt, 0, 0)
end

return Mover
