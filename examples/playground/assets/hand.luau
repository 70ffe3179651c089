-- Follows the pointer, and drags the body under it on a spring.

local Hand = { stiffness = 80, damping = 12 }

type Hand = typeof(Hand) & { entity: Entity }

local function grab(self: Hand, point: vector)
	local hit = physics2d.nearest(point, 0.3)
	local body = hit and hit.body.RigidBody2d
	if hit and body and body.kind == "dynamic" then
		local spring = { length = 0, stiffness = self.stiffness * body.mass, damping = self.damping * body.mass }
		self.entity:add("Joint2d", { kind = { spring = spring }, to = hit.body, to_anchor = hit.body:to_local(hit.point) })
	end
end

function Hand.update(self: Hand)
	local point = camera.to_world(input.pointer()) or vector.zero
	self.entity.Transform.position = point
	if input.pressed("grab") then
		grab(self, point)
	elseif not input.held("grab") and self.entity:has("Joint2d") then
		self.entity:remove("Joint2d")
	end
end

return Hand
