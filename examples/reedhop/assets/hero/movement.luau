--!strict
-- Runs, swims and jumps. It tells the hero's other scripts `on_jump` and `on_land`.

local Movement = {
	run_speed = 7,
	swim_speed = 4.5,
	ground_grip = 70, -- m/s²
	air_grip = 48,
	jump_height = 3.5,
	fall_gravity = 1.5, -- Times that of the rise.
	release_gravity = 3.2, -- Letting go of the button ends the rise early.
	fall_speed = 18,
	coyote_time = 0.1, -- A jump still works this long after leaving a ledge,
	buffer_time = 0.12, -- and when it is pressed this long before landing.
}

type Movement = typeof(Movement) & {
	entity: Entity,
	coyote: number,
	buffer: number,
	can_be_cut: boolean, -- Whether this rise ends when the button is let go.
	last_fall: number,
}

local function approach(value: number, goal: number, most: number): number
	return value + math.clamp(goal - value, -most, most)
end

function Movement.start(self: Movement)
	self.coyote, self.buffer, self.can_be_cut, self.last_fall = 0, 0, false, 0
end

function Movement.launch(self: Movement, height: number, can_be_cut: boolean)
	local body = self.entity.Character2d
	body.velocity = vector.create(body.velocity.x, math.sqrt(-2 * physics2d.gravity().y * height))
	self.coyote, self.buffer, self.can_be_cut = 0, 0, can_be_cut
end

function Movement.update(self: Movement, dt: number)
	local body = self.entity.Character2d
	local is_free = not self.entity:has_tag("held")
	local steer = if is_free then input.axis("move") else vector.zero

	self.coyote = if body.on_ground and body.velocity.y <= 0 then self.coyote_time else self.coyote - dt
	self.buffer = if is_free and input.pressed("jump") then self.buffer_time else self.buffer - dt
	if self.coyote > 0 and self.buffer > 0 then
		Movement.launch(self, self.jump_height, true)
		self.entity:send("on_jump")
	end

	-- Keys that are held on a diagonal should not slow the run.
	local across = math.clamp(steer.x * math.sqrt(2), -1, 1)
	local speed = if body.ground and body.ground:has_tag("water") then self.swim_speed else self.run_speed
	local grip = if body.on_ground then self.ground_grip else self.air_grip
	local rise = math.max(body.velocity.y, -self.fall_speed)
	body.velocity = vector.create(approach(body.velocity.x, across * speed, grip * dt), rise)
	body.drop_through = steer.y < -0.8

	local is_released = self.can_be_cut and not input.held("jump")
	body.gravity_scale = if rise < 0 then self.fall_gravity elseif is_released then self.release_gravity else 1
	self.last_fall = -rise
end

function Movement.late_update(self: Movement)
	if self.entity.Character2d.on_ground and self.last_fall > 3 then
		self.entity:send("on_land", self.last_fall / self.fall_speed)
	end
end

return Movement
