--!strict
-- Turns a mill's sails, and takes its children round with them, upright.

local Wheel = { sails = field.entity(), degrees_a_second = -30, radius = 3.8, angle = 0 }

type Wheel = typeof(Wheel) & { entity: Entity }

function Wheel.update(self: Wheel, dt: number)
	self.angle += self.degrees_a_second * dt
	assert(self.sails).Transform.rotation = vector.create(0, 0, self.angle)
	local gondolas = self.entity:children()
	for index, gondola in gondolas do
		local angle = math.rad(self.angle + 360 * index / #gondolas)
		gondola.Transform.position = vector.create(math.cos(angle), math.sin(angle)) * self.radius
	end
end

return Wheel
