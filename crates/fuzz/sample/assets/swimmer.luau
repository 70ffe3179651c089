--!strict
-- Sends every kind of message in every step.

local Swimmer = {
	remote_calls = { poke = { reliable = false }, quack = { to = "all" }, prod = {} },
	bag = field.replicated({} :: { any }, { owner_writes = true }),
	home = field.replicated(vector.zero, { smooth = true }),
}

type Swimmer = typeof(Swimmer) & { entity: Entity }

function Swimmer.update(self: Swimmer)
	self.entity.Transform.position += input.axis("move")
	self.home += vector.one
end

function Swimmer.late_update(self: Swimmer)
	if net.is_server() then
		self.entity:call("quack", { 1.5, "loud", self.entity })
	elseif self.entity:is_mine() then
		self.bag = { time.steps(), vector.one }
		self.entity:call("poke", self.entity)
		self.entity:call("prod", { worms = 2 })
	end
end

function Swimmer.poke(_: Swimmer) end
function Swimmer.prod(_: Swimmer) end
function Swimmer.quack(_: Swimmer) end

return Swimmer
