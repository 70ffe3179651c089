-- Drifts on the wind. `Sail` and `wind` come from stops/scripts.rs.

local Kite = {}

-- In a game of your own, `wigeon describe` adds both to the type `Entity`.
type Kite = typeof(Kite) & { entity: Entity & { Sail: { area: number }, wind: (Entity) -> vector } }

function Kite.update(self: Kite, dt: number)
	local kite = self.entity
	kite.Transform.position += kite:wind() * kite.Sail.area * dt
	if kite.Transform.position.x > 10 then
		kite:teleport(vector.create(-10, 0, 0))
	end
end

return Kite
