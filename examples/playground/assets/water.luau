-- Buoys up and slows whatever its sensor overlaps.

local Water = { buoyancy = 70, drag = 5 }

type Water = typeof(Water) & { entity: Entity }

function Water.update(self: Water, dt: number)
	local surface = self.entity:world_position().y + self.entity.Rectangle.size.y / 2
	for _, thing in physics2d.touching(self.entity) do
		local depth = math.clamp(surface - thing:world_position().y + 0.2, 0, 0.6)
		local lift = vector.create(0, self.buoyancy * depth, 0)
		local body, character = thing.RigidBody2d, thing.Character2d
		if character then
			character.velocity += (lift * 2 - character.velocity * self.drag) * dt
		elseif body then
			physics2d.apply_force(thing, (lift - body.velocity * self.drag) * body.mass)
		end
	end
end

return Water
