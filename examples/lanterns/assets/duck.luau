-- A player's duck. `update` runs at the server and, ahead of it, on the owner's machine.

local Duck = { speed = 3.6, breath = field.replicated(0, { owner_only = true }) }

Duck.remote_calls = { quack = { to = "all" } }

type Duck = typeof(Duck) & { entity: Entity }

local SCARVES = { "#ff5d5d", "#ffc93c" }

function Duck.start(self: Duck)
	local scarf = assert(self.entity:find("scarf"))
	scarf.Sprite.color = SCARVES[if self.entity:owner() == net.players()[1] then 1 else 2]
end

function Duck.update(self: Duck, dt: number)
	local body = self.entity.Character2d
	body.velocity += (input.axis("move") * self.speed - body.velocity) * 4 * dt
	if vector.magnitude(body.velocity) > 0.2 then
		local heading = math.deg(math.atan2(body.velocity.y, body.velocity.x))
		self.entity.Transform.rotation = vector.create(0, 0, heading)
	end

	self.breath = math.max(self.breath - dt, 0)
	if input.pressed("quack") and self.breath == 0 then
		self.breath = 0.6
		self.entity:call("quack")
	end
end

function Duck.quack(self: Duck)
	local place = self.entity:world_position()
	world.spawn("ripple.scene.json", place)
	sound.play("sounds/quack.wav")
	if net.is_server() then
		world.broadcast("hear_quack", place)
	end
end

return Duck
