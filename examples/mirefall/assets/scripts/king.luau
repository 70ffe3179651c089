--!strict
-- The boss's attacks. Each is marked on the ground before it lands.

local Combat = require("./combat")
local Health = require("./health")
local Spore = require("./spore")
local Warning = require("./warning")

local King = { guard = field.asset("prefabs/toad.scene.json"), attacks = 0, landing = vector.zero }

type King = typeof(King) & { entity: Entity }

local CLUB_METRES = 3.2
local FLIGHT_SECONDS = 0.75

local function warn(place: vector, radius: number, seconds: number, damage: number)
	local warning: typeof(Warning) = world.spawn("prefabs/quake.scene.json", place):script()
	warning.radius, warning.seconds, warning.damage = radius, seconds, damage
end

local function rain_spores(self: King)
	local mouth = self.entity:to_world(vector.create(0, 2.6, 1))
	for _, knight in world.tagged("knight") do
		Spore.lob(mouth, knight:world_position())
		for _ = 1, 4 do
			Spore.lob(mouth, nav.random_point(knight:world_position(), 6) or vector.zero)
		end
	end
	if Health.share(self.entity) < 0.6 then
		world.broadcast("summon", self.guard)
		world.broadcast("summon", self.guard)
	end
end

function King.start(self: King)
	self.entity.NavAgent.mesh = assert(world.find("wide_paths"))
end

function King.attack(self: King, knight: Entity, distance: number)
	self.attacks += 1
	if self.attacks % 4 == 0 then
		animation.play(self.entity, "Roar")
	elseif distance < CLUB_METRES + 1.5 and self.attacks % 4 ~= 3 then
		animation.play(self.entity, "Smash")
		warn(Combat.ahead(self.entity, CLUB_METRES), 2.4, 1.1, 22)
	else
		self.landing = nav.nearest(knight:world_position(), 10, self.entity.NavAgent.mesh) or vector.zero
		animation.play(self.entity, "Leap")
		warn(self.landing, 3.4, 1.42, 28)
	end
end

function King.on_animation_event(self: King, event: AnimationEvent)
	if event.name == "roar" then
		sound.play("sounds/roar.ogg")
		camera.shake(0.7)
	elseif event.name == "take_off" and net.is_server() then
		timer.tween(self, { field = "Transform.position", to = self.landing, seconds = FLIGHT_SECONDS, ease = "quad_out" })
	elseif event.name == "rain" and net.is_server() then
		rain_spores(self)
	end
end

return King
