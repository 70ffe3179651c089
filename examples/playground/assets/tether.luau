-- Draws its entity's rope as a line, or its spring as a zigzag.

local Tether = {}

local STYLE: DrawStyleInput = { color = "#35506b", layer = -1 }
local BENDS = 14

-- A point of an entity, where it is drawn in this frame.
local function drawn(entity: Entity, point: vector): vector
	return entity:to_world(point) - entity:world_position() + draw.position(entity)
end

function Tether.draw(self: { entity: Entity })
	local joint = self.entity.Joint2d
	if not (joint and joint.to) then
		return
	end
	local from, to = drawn(self.entity, joint.anchor), drawn(joint.to, joint.to_anchor or vector.zero)
	local angle = math.atan2(to.y - from.y, to.x - from.x)
	local width = if (joint.kind :: any).spring then 0.13 else 0
	local aside, last = vector.create(-math.sin(angle), math.cos(angle), 0) * width, from
	for bend = 1, BENDS do
		local side = if bend == 1 or bend >= BENDS - 1 then 0 else (-1) ^ bend
		local point = from + (to - from) * bend / BENDS + aside * side
		draw.line(last, point, 0.05, STYLE)
		last = point
	end
end

return Tether
