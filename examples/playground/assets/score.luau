-- Says how many stars are left.

local Score = {}

function Score.update(self: { entity: Entity })
	local left = #world.tagged("star")
	self.entity.Text.text = if left > 0 then `Stars to find: {left}` else "You found every star!"
end

return Score
