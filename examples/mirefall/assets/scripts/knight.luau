--!strict
-- A player's knight. It runs at the server and, ahead of it, on the owner's machine, so all that
-- its movement depends on is replicated. knight.states.json chains the blows of the combo.

local Combat = require("./combat")

local Knight = {
	speed = 5.5,
	roll_speed = 10,
	-- Which way the owner's camera looks. orbit.luau writes it.
	view = field.replicated(vector.create(0, 0, -1), { owner_writes = true, owner_only = true, accept = { -1, 1 } }),
	facing = field.replicated(vector.create(0, 0, -1), { owner_only = true }),
	until_roll = field.replicated(0, { owner_only = true }),
}

type Knight = typeof(Knight) & { entity: Entity }

local UP = vector.create(0, 1, 0)
local SECONDS_BETWEEN_ROLLS = 0.75
local AIM_HELP_METRES = 4

-- Where the player steers, in the world.
local function steering(self: Knight): vector
	local stick = input.axis("move")
	local way = self.view * stick.y + vector.cross(self.view, UP) * stick.x
	way -= UP * way.y
	return way / math.max(vector.magnitude(way), 1)
end

local function face(self: Knight, way: vector)
	if vector.magnitude(way) > 0.01 then
		self.facing = vector.normalize(way)
	end
end

local function shove(self: Knight, velocity: vector)
	self.entity.Character3d.velocity = velocity
end

function Knight.start(self: Knight)
	self.entity:set("Model.params.w", if self.entity:owner() == net.players()[1] then 0 else 1)
end

function Knight.update(self: Knight, dt: number)
	local entity, state, way = self.entity, Combat.state(self.entity), steering(self)
	self.until_roll = math.max(self.until_roll - dt, 0)
	if input.pressed("dodge") and self.until_roll == 0 and state ~= "Die" and state ~= "Cheer" then
		self.until_roll, state = SECONDS_BETWEEN_ROLLS, "Roll"
		face(self, way)
		shove(self, self.facing * self.roll_speed)
		animation.play(entity, "Roll", { fade = 0.05 })
	elseif input.pressed("attack") then
		animation.trigger(entity, "attack")
	end

	local wanted = vector.zero
	if state == "Move" then
		face(self, way)
		wanted = way * self.speed
	elseif state == "Roll" then
		wanted = self.facing * self.roll_speed * 0.8
	end
	local body = entity.Character3d
	local level = body.velocity - UP * body.velocity.y
	body.velocity += (wanted - level) * 12 * dt
	entity:turn_towards(self.facing, 1080 * dt)
	animation.set(entity, "speed", vector.magnitude(level))
end

function Knight.on_animation_event(self: Knight, event: AnimationEvent)
	if event.name == "aim" then
		local foe, distance = Combat.nearest(self.entity, "foe")
		local way = steering(self)
		local to_foe = if foe and distance < AIM_HELP_METRES then Combat.between(self.entity, foe) else way
		face(self, if vector.dot(to_foe, way) >= 0 then to_foe else way)
	elseif event.name == "swing" then
		shove(self, self.facing * 6)
	elseif event.name == "roll" then
		sound.play_from("sounds/roll.ogg", self.entity, { near = 12 })
		self.entity:burst(12)
	elseif event.name == "step" and self.entity.Animator.parameters.speed > 1 then
		sound.play_from("sounds/step.ogg", self.entity, { near = 10 })
	end
end

function Knight.stagger(self: Knight, away: vector)
	shove(self, away * 9)
	animation.play(self.entity, "Hurt", { fade = 0.03 })
end

return Knight
