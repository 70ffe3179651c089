--!strict
-- A beaten foe, which flips over and falls out of the picture.

local Remains = {}

type Remains = { entity: Entity }

function Remains.start(self: Remains)
	timer.tween(self, { field = "Sprite.color.a", to = 0, seconds = 0.8, ease = "cubic_in", call = "vanish" })
end

function Remains.vanish(self: Remains)
	self.entity:despawn()
end

return Remains
