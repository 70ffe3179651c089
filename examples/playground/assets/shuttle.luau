-- Reverses its joint's motor, again and again.

local Shuttle = { seconds = 2.2 }

type Shuttle = typeof(Shuttle) & { entity: Entity }

function Shuttle.start(self: Shuttle)
	timer.every(self, self.seconds, "reverse")
end

function Shuttle.reverse(self: Shuttle)
	self.entity:set("Joint2d.motor.speed", -self.entity:get("Joint2d.motor.speed"))
end

return Shuttle
