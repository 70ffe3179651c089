-- Says how many gems are left.

local Hint = {}

type Hint = typeof(Hint) & { entity: Entity }

function Hint.update(self: Hint, dt: number)
	local left = #world.tagged("gem")
	self.entity.Label.text = if left > 0
		then `Arrow keys walk   ·   Space jumps   ·   {left} to find`
		else "You found them all"
end

return Hint
