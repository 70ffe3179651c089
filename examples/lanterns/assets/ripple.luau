-- Each machine makes its own when a duck quacks, so it is not networked.

local Ripple = {}

type Ripple = typeof(Ripple) & { entity: Entity }

function Ripple.start(self: Ripple)
	timer.tween(self, { field = "Circle.radius", to = 3, seconds = 0.7, ease = "quad_out" })
	timer.tween(self, { field = "Circle.color.a", to = 0, seconds = 0.7, call = "fade" })
end

function Ripple.fade(self: Ripple)
	self.entity:despawn()
end

return Ripple
