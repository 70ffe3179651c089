-- Hinges planks into a sagging row that ends at this entity.

local Bridge = { span = 6.5, sag = 0.2, planks = 10, plank = field.asset("plank.scene.json") }

type Bridge = typeof(Bridge) & { entity: Entity }

local function knot(self: Bridge, index: number): vector
	local share = index / self.planks
	return self.entity:to_world(vector.create((share - 1) * self.span, -4 * self.sag * share * (1 - share), 0))
end

function Bridge.start(self: Bridge)
	local last: Entity? = nil
	for index = 1, self.planks do
		local from, to = knot(self, index - 1), knot(self, index)
		local angle = math.deg(math.atan2(to.y - from.y, to.x - from.x))
		local plank = world.spawn(self.plank, (from + to) / 2, angle)
		plank:add("Joint2d", { kind = "hinge", to = last, anchor = plank:to_local(from) })
		last = plank
	end
	self.entity:add("Joint2d", { kind = "hinge", to = last })
end

return Bridge
