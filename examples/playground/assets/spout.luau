-- Drops marbles. Once there are enough, it teleports the oldest back instead.

local Spout = { count = 24, seconds = 0.6, marble = field.asset("marble.scene.json") }

type Spout = typeof(Spout) & { entity: Entity, dropped: number }

local COLORS = { "#ef6f5e", "#f5b83d", "#2fa79a", "#8e6fd8" }

function Spout.start(self: Spout)
	self.dropped = 0
	timer.every(self, self.seconds, "drop")
end

function Spout.drop(self: Spout)
	local marble = world.tagged("marble")[self.dropped % self.count + 1] or world.spawn(self.marble)
	marble.Transform.position = self.entity:world_position()
	marble.RigidBody2d.velocity = vector.create(math.random() * 0.5, -1, 0)
	marble.Circle.color = COLORS[self.dropped % #COLORS + 1]
	self.dropped += 1
end

return Spout
