--!strict
-- Hunts the nearest knight, and sends `attack` to the entity's other scripts when it is in range.
-- Only the server gets `update`; the players see its place and its animation.

local Combat = require("./combat")

local Foe = {
	range = 1.9,
	seconds_between_attacks = 0.8,
	-- The least damage that staggers it.
	poise = 0,
	until_attack = 0.3,
}

type Foe = typeof(Foe) & { entity: Entity }

function Foe.update(self: Foe, dt: number)
	local agent = self.entity.NavAgent
	local knight, distance = Combat.nearest(self.entity, "knight")
	agent.target, agent.paused = knight, Combat.state(self.entity) ~= "Move"
	animation.set(self.entity, "speed", vector.magnitude(agent.velocity))
	if agent.paused or not knight then
		return
	end
	self.until_attack -= dt
	if self.until_attack <= 0 and distance < self.range then
		self.until_attack = self.seconds_between_attacks * (0.7 + math.random() * 0.6)
		self.entity:turn_towards(Combat.between(self.entity, knight))
		self.entity:send("attack", knight, distance)
	end
end

function Foe.stagger(self: Foe, away: vector, damage: number)
	if damage >= self.poise then
		self.entity.NavAgent.velocity = away * (3 + damage / 5)
		animation.play(self.entity, "Hurt", { fade = 0.03, restart = true })
	end
end

function Foe.die(self: Foe)
	self.entity:remove("Collider3d")
	self.entity.NavAgent.radius = 0
end

function Foe.on_animation_event(self: Foe, event: AnimationEvent)
	if event.name == "splash" then
		self.entity:burst(30)
		sound.play_from("sounds/splash.ogg", self.entity, { near = 12 })
	elseif event.name == "wind_up" then
		timer.sequence(self, {
			{ field = "Model.params.z", to = 1, seconds = 0.5 },
			{ field = "Model.params.z", to = 0, seconds = 0.4 },
		})
	elseif event.name == "dissolve" then
		timer.tween(self, { field = "Model.params.y", to = 1, seconds = 0.8, call = "vanish" })
	end
end

function Foe.vanish(self: Foe)
	if net.is_server() then
		self.entity:despawn()
	end
end

return Foe
