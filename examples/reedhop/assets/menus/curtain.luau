--!strict
-- A sprite over the whole view, which hides changes of place. Every scene begins by opening it.

local Curtain = { seconds = 0.3 }

type Curtain = typeof(Curtain) & { entity: Entity }

function Curtain.open_curtain(self: Curtain)
	timer.cancel_all(self)
	timer.tween(self, { field = "Sprite.color.a", from = 1, to = 0, seconds = self.seconds, ease = "quad_out" })
end

function Curtain.close_curtain(self: Curtain)
	timer.cancel_all(self)
	timer.tween(self, { field = "Sprite.color.a", to = 1, seconds = self.seconds, ease = "quad_out" })
end

function Curtain.start(self: Curtain)
	self.entity.Sprite.color = { a = 1 }
	Curtain.open_curtain(self)
end

return Curtain
